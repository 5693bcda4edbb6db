package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestJSONEscapesWhatATerminalActsOn(t *testing.T) {
	const (
		hidden  = "\x7f\u009b\u202e\U000E0001"
		name    = "é" + hidden + ".npy"
		escaped = `é\u007f\u009b\u202e\udb40\udc01`
	)
	dir := t.TempDir()
	must := func(data []byte, err error) []byte {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	tpad := func(args ...string) []byte {
		t.Helper()
		cmd := exec.Command("tpad", args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		return must(cmd.Output())
	}
	cases := `[{"name": "c", "input": "` + escaped + `.npy", "pad_width": 1}]`
	must(nil, os.WriteFile(filepath.Join(dir, "cases.json"), []byte(cases), 0o666))
	tpad("pad", testdata("example/row.npy"), name, "-w", "0")
	tpad("pad", name, "--out-dir", "out", "-w", "1", "--record", "record.json")
	tpad("fixtures", "set", "--cases", "cases.json")

	for what, text := range map[string][]byte{
		"info":     tpad("info", "--json", name),
		"compare":  tpad("compare", "--json", name, name),
		"record":   must(os.ReadFile(filepath.Join(dir, "record.json"))),
		"manifest": must(os.ReadFile(filepath.Join(dir, "set", "manifest.json"))),
	} {
		if !json.Valid(text) || !strings.Contains(string(text), escaped) || strings.ContainsAny(string(text), hidden) {
			t.Errorf("%s: got %q, want the name as %s", what, text, escaped)
		}
	}

	// The checksum covers values, so a record with the raw name opens too.
	raw := strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(dir, "record.json")))), escaped, "é"+hidden)
	must(nil, os.WriteFile(filepath.Join(dir, "raw.json"), []byte(raw), 0o666))
	for _, record := range []string{"record.json", "raw.json"} {
		tpad("undo", record, "out", "--out-dir", record+".back")
		tpad("compare", filepath.Join(record+".back", name), name)
	}
}
