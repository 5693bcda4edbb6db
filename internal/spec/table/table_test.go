package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/tensor/transform"
)

func spread(text string, rank int) (string, error) {
	t, err := Parse("--width", text, Keep)
	if err != nil {
		return "", err
	}
	pairs, err := t.Spread(AllAxes(rank))
	var groups []string
	for _, pair := range pairs {
		none := Entry{Text: "<default>"}
		groups = append(groups, Or(pair[0], none).Text+" "+Or(pair[1], none).Text)
	}
	return strings.Join(groups, " / "), err
}

func TestSpellingsOfOneTable(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2 2 / 2 2":                 {"2", " 2 ", "(2)", "(2,)", "[2]", "((2,),)", "2;2;", "\u00a02\r\n"},
		"1 2 / 1 2":                 {"1,2", "(1, 2)", "[1,2]", "((1,2),)", "[[1, 2]]", "((1),(2))"},
		"1 1 / 2 0":                 {"1,1;2,0", "1;2,0", " 1 , 1 ; 2 , 0 ;", "((1,1),(2,0))", "[[1, 1], [2, 0],]", "(1,1),(2,0)", "(1,1);(2,0)", "[1,(2,0)]"},
		"1 1 / 2 2":                 {"1;2", "((1,),(2,))", "[[1],[2]]", "[1],[2]"},
		"<default> <default> / 2 0": {"_;2,0", "[None, (2,0)]", "NONE;2,0", "_,_;2,0"},
		"a,b _ / a,b _":             {`"a,b",'_'`, `(b'a,b', "_")`},
		"1+2j 3j / 1+2j 3j":         {"((1+2j), 3j)"},
		"it's f(x) / it's f(x)":     {"it's,f(x)"},
	} {
		for _, text := range spellings {
			if got, err := spread(text, 2); err != nil || got != want {
				t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
			}
		}
	}
}

func TestBadTables(t *testing.T) {
	for text, why := range map[string]string{
		"1;2;3":                  "3 groups for an array of 2 axes",
		"1;":                     "trailing ;",
		"1,1,2,0":                "4 entries",
		"1,,2":                   "empty",
		"1;;2":                   "empty",
		"1,":                     "empty",
		"((1,2),(3,4)":           "missing",
		"(1,2]":                  "missing",
		"'a":                     "quote",
		"(1,2)x":                 "unexpected",
		"()":                     "0 entries",
		"[[[1,2]]]":              "too deep",
		strings.Repeat("(", 1e5): "too deep",
	} {
		if _, err := spread(text, 2); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.20q: %.200v; want an error about %q", text, err, why)
		}
	}
}

// The ranges are Python's, from range(10)[start:stop:step].
func TestSlicesSelectAsPythonDoes(t *testing.T) {
	for text, want := range map[string]string{
		":": "0 1 10", "2:5": "2 1 3", "-3:": "7 1 3", "::3": "0 3 4", "::-1": "9 -1 10", "8:1:-3": "8 -3 3",
		"5:2": "5 1 0", "-99:99": "0 1 10", "99:-99:-4": "9 -4 3", "-1": "9 1 1",
		"8:2:-3": "8 -3 2", "2:8:3": "2 3 2", "-10": "0 1 1", "...,4": "4 1 1", "::9223372036854775807": "0 1 1",
	} {
		r, err := selectFrom(text, 10)
		if err != nil || fmt.Sprint(r[0].Start, r[0].Step, r[0].Count) != want {
			t.Errorf("%q: got %v (%v), want %s", text, r, err, want)
		}
	}
}

func selectFrom(text string, shape ...int) ([]transform.Range, error) {
	index, err := ParseList("--slice", text, Entry.Slice)
	if err != nil {
		return nil, err
	}
	return Select(index, shape)
}

func TestAxesThatAnIndexLeavesOutAreWhole(t *testing.T) {
	whole := func(length int) transform.Range { return transform.Range{Step: 1, Count: length} }
	single := func(index int) transform.Range {
		return transform.Range{Start: index, Step: 1, Count: 1, Dropped: true}
	}
	for text, want := range map[string][]transform.Range{
		"1":         {single(1), whole(5), whole(6)},
		"...,1":     {whole(4), whole(5), single(1)},
		"1,...,-1":  {single(1), whole(5), single(5)},
		"1,2,...,3": {single(1), single(2), single(3)},
	} {
		if got, err := selectFrom(text, 4, 5, 6); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v (%v), want %v", text, got, err, want)
		}
	}
}

func TestBadIndexes(t *testing.T) {
	for text, why := range map[string]string{
		"4":       "out of range",
		"-5":      "out of range",
		"::0":     "step",
		"1:2:3:4": "more than start:stop:step",
		"1:x":     "whole number",
		"0,0,0":   "3 entries",
		"...,...": "more than one ellipsis",
		"None":    "whole axis",
	} {
		if _, err := selectFrom(text, 4, 5); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q: %v; want an error about %q", text, err, why)
		}
	}
}

func TestAWordKeepsItsBracketsAsALiteral(t *testing.T) {
	for text, want := range map[string]string{"[PAD]": "[PAD]", "(a b)": "(a b)", "[7]": "7", "['a']": "a", "(a,)": "a"} {
		table, err := Parse("--value", text, Keep)
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Groups[0][0].Literal; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// A table of numbers that parses must mean the same when it is spelled plainly.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{"1,1;2,0", "[None, (2,0)]", `"a;b",_`, "((1,),)", "1:9:-2,..."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if index, err := ParseList("--slice", text, Entry.Slice); err == nil {
			ranges, _ := Select(index, []int{7, 7})
			for _, r := range ranges {
				last := r.Start + (r.Count-1)*r.Step
				if r.Count > 0 && (min(r.Start, last) < 0 || max(r.Start, last) >= 7) {
					t.Errorf("%q selects %+v of 7", text, r)
				}
			}
		}
		respell := func(text string) (string, error) {
			table, err := Parse("--width", text, Entry.Int)
			var groups []string
			for _, pair := range table.Groups {
				groups = append(groups, fmt.Sprintf("%d,%d", Or(pair[0], 0), Or(pair[1], 0)))
			}
			return strings.Join(groups, ";"), err
		}
		if plain, err := respell(text); err == nil {
			if again, err := respell(plain); err != nil || again != plain {
				t.Errorf("%q is %q, which is %q (%v)", text, plain, again, err)
			}
		}
	})
}
