package job

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A header is what is known of one input array before any work. It is kept small, since
// there may be 100,000.
type header struct {
	*input.Item
	member *string // its key, if the item is a whole archive
	dtype  *dtype.Type
	shape  tensor.Shape
	order  tensor.Order

	isStreamed bool
}

func (h header) meta() tensor.Meta {
	return tensor.Meta{DType: *h.dtype, Shape: h.shape, Order: h.order}
}

// path opens the array alone.
func (h header) path() input.Path {
	if h.member == nil {
		return h.Path
	}
	return h.Path.WithKey(*h.member)
}

// ownName is the name of a file that holds the array alone.
func (h header) ownName() string {
	if h.member == nil {
		return h.Name
	}
	return input.MemberName(h.Name, *h.member)
}

// array is the array itself. Its file is open only while it is being read.
func (h header) array(opener *input.Opener) tensor.Array {
	return opener.Reopened(h.path(), h.meta())
}

// A survey reads the headers of a command's inputs.
type survey struct {
	opener *input.Opener
	keys   []string // of the members that matter; nil for all
	// several allows files of several arrays in a row, whose headers then cannot give the arrays.
	several bool
}

// run returns the header of each array, in order. Pipes are kept until the scope closes.
func (s survey) run(scope *work.Scope, items []input.Item) ([]header, error) {
	for _, item := range items {
		if err := s.opener.Keep(scope, item.Path); err != nil {
			return nil, err
		}
	}
	meter := scope.Meter()
	meter.TotalFiles.Add(int64(len(items)))
	defer func() { // the work proper counts from 0 again
		meter.TotalFiles.Store(0)
		meter.Files.Store(0)
	}()

	const itemsAtOnce = 512
	all := make([]header, 0, len(items))
	for chunk := range slices.Chunk(items, itemsAtOnce) {
		found, errs := make([][]header, len(chunk)), make([]error, len(chunk))
		err := scope.Each(len(chunk), func(_, i int) error {
			defer meter.Files.Add(1)
			errs[i] = scope.Child().Run(func(scope *work.Scope) (err error) {
				found[i], err = s.readItem(scope, &chunk[i])
				return err
			})
			return errs[i]
		})
		if err != nil { // the first in order, whichever worker was quicker
			return nil, cmp.Or(cmp.Or(errs...), err)
		}
		for _, headers := range found {
			all = appendSharingDTypes(all, headers...)
		}
	}
	return all, nil
}

func appendSharingDTypes(all []header, headers ...header) []header {
	for _, h := range headers {
		if last := len(all) - 1; last >= 0 && h.dtype.Equal(*all[last].dtype) {
			h.dtype = all[last].dtype
		}
		all = append(all, h)
	}
	return all
}

func (s survey) readItem(scope *work.Scope, item *input.Item) ([]header, error) {
	in, err := s.opener.Skim(scope, item.Path)
	if err != nil {
		return nil, err
	}
	if in.Archive == nil {
		return s.readArrays(scope, in, header{Item: item}, nil)
	}
	members, err := chooseMembers(in, s.keys)
	if err != nil {
		return nil, err
	}
	if len(members) == 0 && !s.several {
		scope.Reporter().Warn(in.Name + ": it holds no arrays, so it is in no stack and no record")
	}
	headers := make([]header, 0, len(members))
	for _, m := range members {
		err := scope.Child().Run(func(scope *work.Scope) (err error) {
			headers, err = s.readArrays(scope, in.Of(m), header{Item: item, member: new(m.Key())}, headers)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return headers, nil
}

// readArrays completes h for each array of a file or member, and appends it to headers.
func (s survey) readArrays(scope *work.Scope, in *input.Input, h header, headers []header) ([]header, error) {
	add := func(array *input.Array) {
		h.dtype, h.shape, h.order = new(array.DType), array.Shape, array.Order
		h.isStreamed = in.Member != nil || in.Streamed
		headers = appendSharingDTypes(headers, h)
	}
	if !s.several {
		array, err := in.Single(scope)
		if err == nil {
			add(array)
		}
		return headers, err
	}
	for array, err := range in.Arrays() {
		if err != nil {
			return nil, err
		}
		add(array)
	}
	return headers, nil
}

// warnOfUnkeyed warns if --key is given, and some array does not come from a whole archive.
func (j *Job) warnOfUnkeyed(scope *work.Scope, headers []header) {
	if j.Keys != nil && slices.ContainsFunc(headers, func(h header) bool { return h.member == nil }) {
		scope.Reporter().Warn("--key applies only to whole .npz files")
	}
}

// chooseMembers lists the members that have the given keys, or with none all that are
// arrays, in the archive's order.
func chooseMembers(in *input.Input, keys []string) ([]*npy.Member, error) {
	if keys == nil {
		members := in.Archive.Arrays()
		if len(members) == 0 && len(in.Archive.Members) > 0 {
			return nil, fmt.Errorf("%s: it is a zip file with no arrays in it", in.Name)
		}
		return members, nil
	}
	chosen := map[*npy.Member]bool{}
	for _, key := range keys {
		m, err := in.Archive.Member(key)
		if err != nil {
			return nil, err
		}
		chosen[m] = true
	}
	return slices.DeleteFunc(slices.Clone(in.Archive.Members), func(m *npy.Member) bool { return !chosen[m] }), nil
}

// measure shows the spec every input, if its size depends on them.
func measure(s *spec.Spec, headers []header) error {
	if !s.NeedsMeasuring() {
		return nil
	}
	for _, h := range headers {
		if err := s.Measure(h.shape); err != nil {
			return fmt.Errorf("%s: %w", h.path(), err)
		}
	}
	return nil
}
