package main

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts tpad on the PATH of every test.
func TestMain(m *testing.M) {
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or each run of tpad would take a second
	testscript.Main(limitedTests{m}, map[string]func(){"tpad": main, "model": runTestModel})
}

// limitedTests run under a file size limit, which every tpad that they start inherits.
// A broken size guard then fails its test and does not fill the disk.
type limitedTests struct{ tests *testing.M }

func (l limitedTests) Run() int {
	if err := limitFileSize(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot limit the size of files:", err)
		return 1
	}
	return l.tests.Run()
}

func testdata(name string) string {
	path, _ := filepath.Abs(filepath.Join("..", "..", "testdata", name))
	return path
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: testdata("script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata(""))
			env.Setenv("GORACE", os.Getenv("GORACE"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "hardlimit" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return hasHardLimit()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"npy": makeArray, "retype": changeDescr, "holds": checkArray, "npz": makeArchive, "status": checkStatus,
			"refuses": checkRefusal, "join": joinFiles, "damage": damageFile, "pixel": checkPixel, "disown": disownSet,
			"postdate": postdateFile,
		},
	})
}

// arrayFile spells DESCR SHAPE VALUE... as np.save would, without the code under
// test. A shape that starts with F is in Fortran order, and so are its values.
func arrayFile(ts *testscript.TestScript, args []string) []byte {
	descr, order := args[0], "False"
	shape, fortran := strings.CutPrefix(args[1], "F")
	if fortran {
		order = "True"
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", descr, order, strings.ReplaceAll(strings.ReplaceAll(shape, ",", ", "), ", )", ",)"))
	file := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", text)
	size, _ := strconv.Atoi(descr[2:])
	for _, word := range args[2:] {
		var bits uint64
		if v, err := strconv.ParseFloat(word, 64); descr[1] == 'S' {
			bits = binary.LittleEndian.Uint64([]byte(word + "\x00\x00\x00\x00\x00\x00\x00\x00"))
		} else if ts.Check(err); descr[1:] == "f4" {
			bits = uint64(math.Float32bits(float32(v)))
		} else if descr[1:] == "f8" {
			bits = math.Float64bits(v)
		} else {
			n, err := strconv.ParseInt(word, 10, 64)
			ts.Check(err)
			bits = uint64(n)
		}
		if descr[0] == '>' {
			file = append(file, binary.BigEndian.AppendUint64(nil, bits)[8-size:]...)
		} else {
			file = append(file, binary.LittleEndian.AppendUint64(nil, bits)[:size]...)
		}
	}
	return file
}

func writeFile(ts *testscript.TestScript, name string, data []byte) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o666))
}

// npy FILE DESCR SHAPE VALUE...
func makeArray(ts *testscript.TestScript, _ bool, args []string) {
	writeFile(ts, args[0], arrayFile(ts, args[1:]))
}

// retype FILE DESCR changes the type string of a file that npy made, and keeps its data.
func changeDescr(ts *testscript.TestScript, _ bool, args []string) {
	const textStart, dataStart = 10, 128
	file := ts.ReadFile(args[0])
	_, otherKeys, _ := strings.Cut(strings.TrimSpace(file[textStart:dataStart]), "', ")
	text := fmt.Sprintf("{'descr': '%s', %s", args[1], otherKeys)
	writeFile(ts, args[0], fmt.Appendf(nil, "%s%-117s\n%s", file[:textStart], text, file[dataStart:]))
}

// holds FILE[:MEMBER] DESCR SHAPE VALUE...
func checkArray(ts *testscript.TestScript, _ bool, args []string) {
	file, member, inArchive := strings.Cut(args[0], ":")
	got := []byte(ts.ReadFile(file))
	if inArchive {
		archive, err := zip.NewReader(bytes.NewReader(got), int64(len(got)))
		ts.Check(err)
		r, err := archive.Open(member + ".npy")
		ts.Check(err)
		var content bytes.Buffer
		_, err = content.ReadFrom(r)
		ts.Check(err)
		got = content.Bytes()
	}
	if want := arrayFile(ts, args[1:]); !bytes.Equal(got, want) {
		ts.Fatalf("%s holds\n%q, want\n%q", args[0], got, want)
	}
}

// npz FILE NAME=PATH...
func makeArchive(ts *testscript.TestScript, _ bool, args []string) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, arg := range args[1:] {
		name, path, _ := strings.Cut(arg, "=")
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		ts.Check(err)
		_, err = w.Write([]byte(ts.ReadFile(path)))
		ts.Check(err)
	}
	ts.Check(archive.Close())
	writeFile(ts, args[0], file.Bytes())
}

// join FILE PATH...
func joinFiles(ts *testscript.TestScript, _ bool, args []string) {
	var all []byte
	for _, path := range args[1:] {
		all = append(all, ts.ReadFile(path)...)
	}
	writeFile(ts, args[0], all)
}

// damage FILE OFFSET changes one byte; a negative offset counts from the end.
func damageFile(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	offset, err := strconv.Atoi(args[1])
	ts.Check(err)
	data[(offset+len(data))%len(data)] ^= 1
	writeFile(ts, args[0], data)
}

// postdate FILE makes a file newer than all others.
func postdateFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, time.Now().Add(time.Hour)))
}

// disown DIR makes a fixture set look like another program's, so that tpad will run its args.
func disownSet(ts *testscript.TestScript, _ bool, args []string) {
	manifest := filepath.Join(args[0], "manifest.json")
	writeFile(ts, manifest, []byte(strings.Replace(ts.ReadFile(manifest), `"generator": "tpad `, `"generator": "other `, 1)))
}

// status N ARG... runs tpad.
func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("tpad", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

// refuses TEXT ARG... wants status 2, one line with the text, and no file made or changed.
func checkRefusal(ts *testscript.TestScript, _ bool, args []string) {
	snapshot := func() (all string) {
		ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				all += path + ts.ReadFile(path)
			}
			return err
		}))
		return all
	}
	before := snapshot()
	checkStatus(ts, false, append([]string{"2"}, args[1:]...))
	if message := ts.ReadFile("stderr"); !strings.Contains(message, args[0]) || strings.Count(message, "\n") != 1 {
		ts.Fatalf("the error is not one line about %q", args[0])
	}
	if snapshot() != before {
		ts.Fatalf("files changed")
	}
}

// pixel FILE X% Y% RRGGBB
func checkPixel(ts *testscript.TestScript, _ bool, args []string) {
	picture, err := png.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	x, _ := strconv.Atoi(args[1])
	y, _ := strconv.Atoi(args[2])
	r, g, b, _ := picture.At(picture.Bounds().Dx()*x/100, picture.Bounds().Dy()*y/100).RGBA()
	if got := fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8); got != args[3] {
		ts.Fatalf("the pixel is %s", got)
	}
}
