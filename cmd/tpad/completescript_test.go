//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each driver loads the script in the file "script", and prints the completions of $LINE.
var shellDrivers = map[string][]string{
	"fish": {"fish", "--no-config", "-c", `source script; complete -C "$LINE"`},

	// Only an interactive zsh completes, so this one types into another. Its usual Tab would also expand the word.
	"zsh": {"zsh", "-f", "-c", `
		zmodload zsh/zpty
		zpty inner zsh -f -i
		zpty -w inner 'autoload compinit; compinit -D -u; source ./script; bindkey -e; bindkey "^I" complete-word'
		zpty -w inner 'finish() { print -r -- $BUFFER >line; exit }; zle -N finish; bindkey "^T" finish; print REA""DY'
		zpty -r inner seen '*READY*'
		zpty -w -n inner "$LINE"$'\t\C-t'
		while zpty -r inner seen; do :; done
		cat line`},

	// This stands in for the package bash-completion, which splits the line and keeps its quotes.
	"bash": {"bash", "--norc", "-c", `
		source ./script
		_init_completion() { mapfile -t words <<<"$WORDS"; cword=$((${#words[@]} - 1)); cur=${words[cword]}; }
		__start_tpad
		echo "${COMPREPLY[@]}"`},

	"powershell": {"pwsh", "-NoProfile", "-Command", `
		Get-Content -Raw script | Invoke-Expression
		(TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText`},
}

func TestCompletionRunsNoTypedWord(t *testing.T) {
	for shell, driver := range shellDrivers {
		t.Run(shell, func(t *testing.T) {
			script, err := exec.Command("tpad", "completion", shell).Output()
			if err != nil {
				t.Fatal(err)
			}
			if _, err := exec.LookPath(driver[0]); err != nil {
				t.Skip(err)
			}
			for _, c := range []struct{ words, want string }{
				{`pad|-w|"1;touch MARK;"|--mode|refl`, "reflect"},
				{`pad|-w|"1,1;2,0"|--mode=sym`, "symmetric"},
				{`pad|-w|"$(touch MARK)"|--mode|wr`, "wrap"},
				{`pad|-w|'$(touch MARK)'|--reflect-t`, "--reflect-type"},
				{`pad|--value="$(touch MARK)"=`, ""},
				{`pad|--mode|edge,wr`, "wrap"},
				{`fixtures|--with|`, "negative"},
				{`til`, "tile"},
			} {
				dir := t.TempDir()
				if err := os.WriteFile(filepath.Join(dir, "script"), script, 0o666); err != nil {
					t.Fatal(err)
				}
				words := strings.Split("tpad|"+c.words, "|")
				cmd := exec.Command(driver[0], driver[1:]...)
				cmd.Dir = dir
				cmd.Env = append(os.Environ(), "HOME="+dir, "TERM=xterm", "LINE="+strings.Join(words, " "), "WORDS="+strings.Join(words, "\n"))
				offered, err := cmd.Output()
				if !strings.Contains(string(offered), c.want) {
					t.Errorf("%s: got %q (%v), want %s", words, offered, err, c.want)
				}
				if _, err := os.Stat(filepath.Join(dir, "MARK")); err == nil {
					t.Errorf("%s: completing ran a typed command", words)
				}
			}
		})
	}
}
