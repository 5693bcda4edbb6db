package tile

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestKeptAgainstAList(t *testing.T) {
	for seed, r := range tensortest.Seeds(200) {
		isKept, built := make([]bool, 1+r.IntN(20)), new(Kept)
		for place := range isKept {
			isKept[place] = r.IntN(4) < int(seed%5)
			if isKept[place] {
				built.Keep(place, 1)
			}
		}
		text, err := json.Marshal(built)
		kept := new(Kept)
		if err != nil || json.Unmarshal(text, kept) != nil {
			t.Fatalf("seed %d: %s does not read back (%v)", seed, text, err)
		}
		before := 0
		for place, want := range isKept {
			if number, got := kept.Number(place); number != before || got != want || want && kept.Place(number) != place {
				t.Fatalf("seed %d: of %v, as %s, place %d is number %d, %v", seed, isKept, text, place, number, got)
			}
			if want {
				before++
			}
		}
		grid := NewGrid(tensor.Shape{len(isKept)}, []int{0}, []Axis{{Parts: len(isKept)}})
		if kept.Count(grid) != before || kept.Check(grid) != nil {
			t.Fatalf("seed %d: %s has %d tiles, want %d", seed, text, kept.Count(grid), before)
		}
	}
}

func TestImpossibleKeptPlacesAreRefused(t *testing.T) {
	grid := NewGrid(tensor.Shape{4}, []int{0}, []Axis{{Parts: 4}})
	for _, text := range []string{"[1]", "[-1,1]", "[0,-1]", "[3,2]", "[0,9223372036854775807,1,1]", "{}", "[[0,1]]", "[0,1.5]", `["0",1]`} {
		kept := new(Kept)
		if json.Unmarshal([]byte(text), kept) == nil && kept.Check(grid) == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestManyRunsAreReadWithNoSecondCopy(t *testing.T) {
	const runs, bytesForEach = 100_000, 16
	text := []byte("[ 1, 1" + strings.Repeat(",\n1,1", runs-1) + " ]")
	kept := new(Kept)
	var err error
	used := allocatedBy(func() { err = kept.UnmarshalJSON(text) })
	if err != nil || kept.Runs() != runs || used > runs*bytesForEach*3/2 {
		t.Errorf("%d runs took %d bytes (%v)", kept.Runs(), used, err)
	}
}
