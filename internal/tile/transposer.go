package tile

import (
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A Transposer puts tiles in C order. A large one is transposed as it is opened, which takes
// so much memory that they are opened one at a time.
type Transposer struct{ mutex sync.Mutex }

// InC returns a tile in C order.
func (t *Transposer) InC(a tensor.Array) tensor.Array {
	if a.Order == tensor.C {
		return a
	}
	inC := transform.InOrder(a, tensor.C)
	return tensor.New(inC.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		return inC.Open(scope, access)
	})
}
