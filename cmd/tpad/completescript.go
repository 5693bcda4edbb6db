package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// Cobra's scripts give the typed words to eval. A Tab then runs what follows the semicolon of
// a width in fish, and any $(command) in the other shells. These patches pass the words as data.
// The program's own word is still evaluated, since it may be an alias or start with ~.
var scriptPatches = map[string][]struct{ old, new string }{
	"bash": {{
		`out=$(eval "${requestComp}" 2>/dev/null)`,
		`args=("${args[@]//[\\\"\']/}") # no word that tpad completes has quotes
    out=$(eval "${words[0]}" __complete '"${args[@]}"' 2>/dev/null)`,
	}},
	"zsh": {
		{`words=("${=words[1,CURRENT]}")`, `words=("${(@)words[1,CURRENT]}")`},
		{`=~ '-.*='`, `=~ '^-[-=:,[:alnum:]]*='`}, // the match is evaluated later
		{`out=$(eval ${requestComp} 2>/dev/null)`, `out=$(eval ${words[1]} __complete '"${(@Q)words[2,-1]}"' 2>/dev/null)`},
	},
	"fish": {{
		`__complete $args[2..-1] $lastArg"`,
		`__complete "(string escape -- $args[2..-1] (commandline -ct) | string join ' ')`,
	}},
	"powershell": {{
		`$RequestComp="$Program __complete $Arguments"`,
		`$Quoted = -split "$Arguments" | ForEach-Object { "'" + ($_ -replace '[\x22\x27\u2018-\u201E]') + "'" }
    $RequestComp="$Program __complete $Quoted"`,
	}},
}

// printCompletionScript runs the subcommand of completion that is named for a shell.
func printCompletionScript(cmd *cobra.Command, _ []string) error {
	script, err := cobraScript(cmd)
	if err != nil {
		return err
	}
	for _, patch := range scriptPatches[cmd.Name()] {
		if !strings.Contains(script, patch.old) {
			return fmt.Errorf("the %s script lacks %s, so it cannot be made safe; build tpad with the Cobra of its go.mod", cmd.Name(), patch.old)
		}
		script = strings.Replace(script, patch.old, patch.new, 1)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), script)
	return err
}

func cobraScript(cmd *cobra.Command) (string, error) {
	bare, err := cmd.Flags().GetBool("no-descriptions")
	if err != nil {
		return "", err
	}
	var script bytes.Buffer
	switch root, shell := cmd.Root(), cmd.Name(); {
	case shell == "bash":
		err = root.GenBashCompletionV2(&script, !bare)
	case shell == "fish":
		err = root.GenFishCompletion(&script, !bare)
	case shell == "zsh" && bare:
		err = root.GenZshCompletionNoDesc(&script)
	case shell == "zsh":
		err = root.GenZshCompletion(&script)
	case bare:
		err = root.GenPowerShellCompletion(&script)
	default:
		err = root.GenPowerShellCompletionWithDesc(&script)
	}
	return script.String(), err
}
