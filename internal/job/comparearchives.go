package job

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func (c *Compare) archives(scope *work.Scope, name string, got, want *input.Input) error {
	scope.Reporter().Used("--key")
	arrays, others, err := c.members(got, want)
	if err != nil {
		return err
	}
	for _, m := range others {
		scope.Reporter().Fail(c.otherMember(scope, name, m, got.Archive, want.Archive))
	}
	for _, m := range arrays {
		if m.inGot != m.inWant {
			c.Report(compare.MissingPair(name+":"+m.name, m.inGot))
			continue
		}
		gotMember, gotErr := got.Choose(m.name)
		wantMember, wantErr := want.Choose(m.name)
		err := errors.Join(gotErr, wantErr)
		if err == nil {
			err = c.sequences(scope, name+":"+m.name, gotMember, wantMember)
		}
		if cancelled := scope.Err(); cancelled != nil {
			return cancelled
		}
		scope.Reporter().Fail(err)
	}
	return nil
}

// members lists what is to be compared of two archives: arrays, and other files.
func (c *Compare) members(got, want *input.Input) (arrays, others []match, err error) {
	if c.Keys == nil {
		gotArrays, gotOthers := splitKeys(got.Archive)
		wantArrays, wantOthers := splitKeys(want.Archive)
		return matchNames(gotArrays, wantArrays), matchNames(gotOthers, wantOthers), nil
	}
	for _, key := range slices.Compact(slices.SortedFunc(slices.Values(c.Keys), words.CompareNaturally)) {
		_, gotErr := got.Archive.Member(key)
		_, wantErr := want.Archive.Member(key)
		if gotErr != nil && wantErr != nil { // a slip in the key, not a difference
			return nil, nil, fmt.Errorf("--key: %w", wantErr)
		}
		arrays = append(arrays, match{name: key, inGot: gotErr == nil, inWant: wantErr == nil})
	}
	return arrays, nil, nil
}

// splitKeys lists an archive's arrays, and its other files that have any content. The
// files in which macOS keeps attributes are neither.
func splitKeys(archive *npy.Archive) (arrays, others []string) {
	arrays = make([]string, 0, len(archive.Members))
	for _, m := range archive.Members {
		if m.IsArray() {
			arrays = append(arrays, m.Key())
		} else if m.Size() > 0 && !strings.HasPrefix(path.Base(m.Key()), "._") {
			others = append(others, m.Key())
		}
	}
	return arrays, others
}

// otherMember reports a member that is not an array if both sides have it and its bytes differ.
func (c *Compare) otherMember(scope *work.Scope, name string, m match, got, want *npy.Archive) error {
	if m.inGot != m.inWant {
		owner := want
		if m.inGot {
			owner = got
		}
		scope.Reporter().Warn(owner.Name + ":" + m.name + ": not an array, so not compared")
		return nil
	}
	var digests [2]npy.Digest
	for i, archive := range []*npy.Archive{got, want} {
		member, err := archive.Member(m.name)
		if err != nil {
			return err
		}
		digests[i], err = member.Digest()
		if err != nil {
			return err
		}
	}
	if digests[0] != digests[1] {
		c.Report(compare.BytesPair(name+":"+m.name, false))
	}
	return nil
}
