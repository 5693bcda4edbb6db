package main

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"os"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/work"
)

// pictureTarget is --png. It replaces only an empty file or another picture, since a glob
// supplies an array if its name is forgotten.
func pictureTarget(path string) plan.Target {
	check := func(*work.Scope, plan.Unit, int) error {
		if output.Dir(path) == "" || output.Stat(path).Size() == 0 {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := png.DecodeConfig(file); err != nil {
			return fmt.Errorf("--png %s: that file is not a PNG picture, and would be lost; name another, or remove it", path)
		}
		return nil
	}
	return plan.Target{Flag: "--png", Path: path, CheckOld: check}
}

func (a *app) writePicture(scope *work.Scope, path string, picture image.Image) error {
	return a.writer.WriteFile(scope, path, func(w io.Writer) error { return png.Encode(w, picture) })
}
