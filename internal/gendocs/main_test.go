package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccctl/cmd"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generated()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(filepath.Join("..", "..", path)); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run go generate .", path)
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, c := range leaves(cmd.Root()) {
		if !strings.Contains(c.Example, c.CommandPath()) {
			t.Errorf("%s has no example", c.CommandPath())
		}
	}
}
