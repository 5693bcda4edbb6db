package work

import (
	"fmt"
	"slices"
	"sync"
)

// A Reporter takes a command's warnings, and the errors after which it goes on. Several
// goroutines may use it at once.
type Reporter struct {
	*messages
	subject string       // in front of every warning
	unused  []unusedFlag // whose warnings wait
}

type unusedFlag struct{ flag, why string }

// messages are what a Reporter shares with those that About makes of it.
type messages struct {
	printWarning, printError func(string)

	mutex       sync.Mutex
	warned      map[string]bool
	warnings    []string // the same, in order
	unlisted    int      // warnings that came after those
	failed      map[string]bool
	failures    int
	mostPrinted int             // if positive, the most errors that are printed
	used        map[string]bool // flags
}

// NewReporter returns a Reporter that hands its messages on, one at a time.
func NewReporter(printWarning, printError func(message string)) *Reporter {
	m := &messages{printWarning: printWarning, printError: printError, warned: map[string]bool{}, failed: map[string]bool{}, used: map[string]bool{}}
	return &Reporter{messages: m}
}

func silentReporter() *Reporter {
	drop := func(string) {}
	return NewReporter(drop, drop)
}

// About returns a Reporter for one part of the work, which its warnings then name.
func (r *Reporter) About(subject string) *Reporter {
	return &Reporter{messages: r.messages, subject: r.subject + subject + ": "}
}

// Warn says something once, however many inputs bring it up.
func (r *Reporter) Warn(message string) {
	const mostRemembered = 50_000
	message = r.subject + message
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.warned[message] {
		return
	}
	if len(r.warnings) < mostRemembered {
		r.warned[message] = true
		r.warnings = append(r.warnings, message)
	} else {
		r.unlisted++
	}
	r.printWarning(message)
}

// Warnings lists the warnings so far.
func (r *Reporter) Warnings() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.unlisted > 0 {
		return append(slices.Clip(r.warnings), fmt.Sprintf("and %d more", r.unlisted))
	}
	return r.warnings
}

// Unused warns that a flag has no effect.
func (r *Reporter) Unused(flag, why string) { r.Warn(flag + " is ignored: " + why) }

// UnusedSoFar is Unused for a flag that a later input may yet use. The warning waits for
// WarnOfUnused, and Used withdraws it.
func (r *Reporter) UnusedSoFar(flag, why string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.ContainsFunc(r.unused, func(u unusedFlag) bool { return u.flag == flag }) {
		r.unused = append(r.unused, unusedFlag{flag, why})
	}
}

// Used notes that a flag has had an effect.
func (r *Reporter) Used(flag string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.used[flag] = true
}

// WarnOfUnused gives the warnings that have waited. Call it when the work is over.
func (r *Reporter) WarnOfUnused() {
	for _, u := range r.unused {
		if !r.used[u.flag] {
			r.Unused(u.flag, u.why)
		}
	}
}

// Fail reports those errors that are not nil. A bad file that many units of work read is reported once.
func (r *Reporter) Fail(errs ...error) {
	const mostRemembered = 1024 // units that read one file are neighbours
	for _, err := range errs {
		if err == nil {
			continue
		}
		message := err.Error()
		r.mutex.Lock()
		if len(r.failed) == mostRemembered {
			clear(r.failed)
		}
		if !r.failed[message] {
			r.failed[message] = true
			r.failures++
			if r.mostPrinted == 0 || r.failures <= r.mostPrinted {
				r.printError(message)
			}
		}
		r.mutex.Unlock()
	}
}

// PrintOnlyFirst has later errors than the first few only counted.
func (r *Reporter) PrintOnlyFirst(errors int) { r.mostPrinted = errors }

// Failures counts the errors that have been reported.
func (r *Reporter) Failures() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.failures
}
