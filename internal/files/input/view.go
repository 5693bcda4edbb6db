package input

import (
	"fmt"
	"sync"

	"example.com/tpad.git/internal/dtype"
)

// viewUse is what an Opener has seen of the effect of its View.
type viewUse struct {
	mutex   sync.Mutex
	settled bool   // the view has changed an array, or there has been a warning
	warning string // about the first array that it did not change
}

func (o *Opener) applyView(name string, d dtype.Type) dtype.Type {
	if o.View == nil {
		return d
	}
	viewed := o.View.Apply(d)
	o.viewUse.mutex.Lock()
	defer o.viewUse.mutex.Unlock()
	if !viewed.Equal(d) || d.View == o.View.Format {
		o.viewUse.settled = true
	} else if o.viewUse.warning == "" {
		o.viewUse.warning = o.idleViewWarning(name, d)
	}
	return viewed
}

func (o *Opener) idleViewWarning(name string, d dtype.Type) string {
	format := o.View.Format
	items := fmt.Sprintf("%d-byte void", format.Size)
	if o.View.Stored != dtype.Void {
		items = fmt.Sprintf("%v and %s", dtype.Type{Kind: o.View.Stored, Size: format.Size}, items)
	}
	warning := fmt.Sprintf("%s: --view %v applies to %s items, so these stay %v", name, o.View, items, d)
	if (d.Kind == dtype.Int || d.Kind == dtype.Uint) && d.Size == format.Size {
		warning += fmt.Sprintf("; to read their bits as floats, use --view %v", dtype.View{Format: format, Stored: d.Kind})
	}
	return warning
}

// CheckView warns if the view changes nothing about an array that it might seem to.
func (o *Opener) CheckView(a *Array) {
	d := a.DType
	if o.View == nil || d.Size != o.View.Format.Size || d.View == o.View.Format || d.Kind == dtype.Record {
		return
	}
	o.Warn(o.idleViewWarning(a.Name, d))
	o.viewUse.mutex.Lock()
	defer o.viewUse.mutex.Unlock()
	o.viewUse.settled = true
}

// WarnOfIdleView warns if the view has changed none of the arrays that were read.
func (o *Opener) WarnOfIdleView() {
	o.viewUse.mutex.Lock()
	defer o.viewUse.mutex.Unlock()
	if !o.viewUse.settled && o.viewUse.warning != "" {
		o.Warn(o.viewUse.warning)
		o.viewUse.settled = true
	}
}
