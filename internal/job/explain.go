package job

import (
	"example.com/tpad.git/internal/conform/explain"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Explain is the explain command: it finds the pad that turns one file's array into another's.
func Explain(scope *work.Scope, opener *input.Opener, inPath, paddedPath input.Path) (explain.Answer, error) {
	var arrays []tensor.Array
	for _, path := range []input.Path{inPath, paddedPath} {
		in, err := opener.Open(scope, path)
		if err != nil {
			return explain.Answer{}, err
		}
		a, err := in.Hold(scope)
		if err != nil {
			return explain.Answer{}, err
		}
		opener.CheckView(scope, a)
		arrays = append(arrays, a.Array)
	}
	return explain.Find(scope, arrays[0], arrays[1], explain.Options{})
}
