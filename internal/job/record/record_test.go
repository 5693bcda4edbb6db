package record

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// samples are records that a release wrote. They must open in every later one.
func samples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../../testdata/records/*.json")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = string(text)
	}
	if len(texts) < 3 {
		t.Fatal("the samples are missing")
	}
	return texts
}

func TestSamplesOpenHoweverTheyAreLaidOut(t *testing.T) {
	for name, text := range samples(t) {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		sorted, _ := json.MarshalIndent(value, "", "\t") // which puts the version last
		for _, layout := range []string{text, string(sorted), "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			r, err := Read(strings.NewReader(layout))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			var again strings.Builder
			if err := r.Write(&again); err != nil || again.String() != text {
				t.Errorf("%s is written back as %s (%v)", name, again.String(), err)
			}
		}
	}
}

func TestDamagedRecordsAreRefused(t *testing.T) {
	text := samples(t)["v1-pad.json"]
	for _, c := range []struct{ from, to, why string }{
		{`"version": 1`, `"new": 0, "version": 3`, "upgrade tpad"},
		{`"version": 1,`, ``, "no version"},
		{`"name":"a.npy"`, `"name":"../a.npy"`, "leads outside"},
		{`"name":"a.npy"`, `"name":"/tmp/a.npy"`, "leads outside"},
		{`"output":"a.npy"`, `"output":"x/../../a.npy"`, "leads outside"},
		{`"name":"a.npy"`, `"name":"sub/b.npy"`, "two inputs"},
		{`"name":"a.npy"`, `"name":7`, "name cannot be a JSON number"},
		{`"name":"a.npy"`, `"title":"a.npy"`, "unknown field"},
		{`"axes":[0,1]`, `"axes":[0,2]`, "not one of its axes"},
		{`"padded":[2,4]`, `"padded":[2]`, "an entry for each"},
		{`"padded":[2,4]`, `"padded":[2,9223372036854775807]`, "too large"},
		{`"offset":[1,2]`, `"offset":[1,1]`, "edited or damaged"},
		{"\n]}\n", "", "damaged"},
		{"\n]}\n", "]}{}", "more after its end"},
	} {
		edited := strings.Replace(text, c.from, c.to, 1)
		if _, err := Read(strings.NewReader(edited)); err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s as %s: %v; want an error about %q", c.from, c.to, err, c.why)
		}
	}
}

func TestAnItemMustBeAmongThoseOfItsStack(t *testing.T) {
	r, err := Read(strings.NewReader(samples(t)["v1-stack.json"]))
	if err != nil {
		t.Fatal(err)
	}
	for item, isAmong := range map[int]bool{-1: false, 0: true, 2: true, 3: false} {
		r.Inputs[0].Item, r.Inputs[0].Items = item, 3
		if err := r.Check(); (err == nil) != isAmong || err != nil && !strings.Contains(err.Error(), "there is no item") {
			t.Errorf("item %d among 3: %v", item, err)
		}
	}
}

// The checksum would stop nearly every mutation, so this goes round it: whatever passes
// the other checks must have names that stay in their folder, and survive being written.
func FuzzRecord(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Read(strings.NewReader(text))
		r := newReader(strings.NewReader(text))
		if r.readObject() != nil || r.firstErr != nil || r.record.Check() != nil {
			return
		}
		for _, in := range r.record.Inputs {
			if !filepath.IsLocal(in.Name) || r.record.Folder && !filepath.IsLocal(in.Output) {
				t.Errorf("%q or %q is accepted", in.Name, in.Output)
			}
		}
		var written bytes.Buffer
		_ = r.record.Write(&written)
		if again, err := Read(&written); err != nil || again.Checksum() != r.record.Checksum() {
			t.Errorf("it does not survive being written: %v", err)
		}
	})
}
