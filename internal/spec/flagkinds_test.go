package spec_test

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
)

func TestAFlatListGetsAHint(t *testing.T) {
	for _, c := range []struct {
		flag, text        string
		semicolons, torch bool
	}{
		{"width", "1,1,2,0", true, true},
		{"stat-length", "1,1,2,0", true, false},
		{"value", "1,1,2,0", false, false},
		{"width", "1,1;1,1,2,0", false, false},
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.String(c.flag, "", "")
		if err := flags.Set(c.flag, c.text); err != nil {
			t.Fatal(err)
		}
		p := spec.NewParser(flags)
		spec.TableFlag(p, c.flag, table.Entry.Int)
		if p.Err() == nil {
			t.Fatalf("%+v: no error", c)
		}
		message := p.Err().Error()
		if strings.Contains(message, `semicolons, as in "1,1;2,0"`) != c.semicolons || strings.Contains(message, "--torch-width") != c.torch {
			t.Errorf("%+v: %s", c, message)
		}
	}
}

func TestTheFirstErrorIsKept(t *testing.T) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, name := range []string{"absent", "first", "second"} {
		flags.String(name, "", "")
	}
	if err := flags.Parse([]string{"--second=y", "--first=x"}); err != nil {
		t.Fatal(err)
	}
	p := spec.NewParser(flags)
	for _, name := range []string{"absent", "first", "second"} {
		spec.ValueFlag(p, name, strconv.Atoi)
	}
	if p.Err() == nil || !strings.HasPrefix(p.Err().Error(), `--first "x": `) {
		t.Errorf("got %v", p.Err())
	}
}

func TestKindsOfFlag(t *testing.T) {
	var color, path string
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	spec.AddChoiceFlag(flags, &color, "color", []string{"always", "never"}, "")
	spec.AddPathFlag(flags, &path, "out", "", "")
	spec.AddListFlag(flags, "key", "")
	if err := flags.Parse([]string{"--color= Never", "--out=a b", "--key=x,y", "--key='_'"}); err != nil {
		t.Fatal(err)
	}
	keys := spec.KeysFlag(spec.NewParser(flags))
	if color != "never" || path != "a b" || !slices.Equal(keys, []string{"x", "y", "_"}) {
		t.Errorf("got %q, %q and %q", color, path, keys)
	}
	for _, arg := range []string{"--color=red", "--out="} {
		if flags.Parse([]string{arg}) == nil {
			t.Errorf("%s was accepted", arg)
		}
	}
}
