package tile

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

func TestSlabsGiveThePlainJoin(t *testing.T) {
	several := 0
	for seed, r := range tensortest.Seeds(800) {
		ref := randomTiling(r, 1+r.IntN(2))
		r.Shuffle(len(ref.grid), reflect.Swapper(ref.grid)) // as a model may move axes
		j := Joining{Grid: ref.grid, Blend: Crop}
		if !ref.grid.IsUniform() {
			continue
		}
		results := tensortest.Random(r, tensortest.Void(r), slices.Concat(tensor.Shape{ref.grid.Count()}, ref.grid.Box(0).Shape))
		results.Order = tensor.Fortran
		joined, _ := j.Join(results.DType, stacked(results.File()))
		joined = j.FillHoles(joined, tensor.Constant{7})
		want := tensortest.Stream(t, tensortest.Scope(t, r), joined)

		ways := []tensor.Array{j.InSlabs(joined, results.File())}
		if s := j.planSlabs(joined, results.File(), 8<<r.IntN(8)); !j.HasHoles() && !math.IsInf(s.cost, 1) {
			ways = append(ways, joined.WithProducer(func(work.Budget) tensor.Producer { return s.produce }))
			if s.groups.Count() > 1 && s.slabs.Count() > 1 {
				several++
			}
		}
		for _, way := range ways {
			if !bytes.Equal(tensortest.Save(t, tensortest.Scope(t, r), way), want) {
				t.Fatalf("seed %d: wrong cells from %v results", seed, results.Shape)
			}
		}
	}
	if several == 0 {
		t.Error("no case had several groups and several slabs")
	}
}

func TestOnlyCopiesOfAllTilesAreJoinedInSlabs(t *testing.T) {
	shape, budget := tensor.Shape{2000, 2000}, work.NewBudget(1, 512<<10, 0)
	grid := func(last Last) Grid {
		rule := Axis{Core: 32, Overlap: 5, Last: last}
		return NewGrid(shape, []int{0, 1}, []Axis{rule, rule})
	}
	for name, j := range map[string]Joining{
		"crop":          {Grid: grid(Shift), Blend: Crop},
		"mean":          {Grid: grid(Shift), Blend: Mean},
		"dropped cells": {Grid: grid(Drop), Blend: Crop},
	} {
		d := dtype.Type{Kind: dtype.Float, Size: 4}
		results := blockio.FromFile(tensor.Meta{DType: d, Shape: tensor.Shape{j.Grid.Count(), 32, 32}, Order: tensor.Fortran}, nil)
		joined, _ := j.Join(d, stacked(results))
		if isInSlabs := j.InSlabs(joined, results).Producer(budget) != nil; isInSlabs != (name == "crop") {
			t.Errorf("%s: joined in slabs: %v", name, isInSlabs)
		}
	}
}
