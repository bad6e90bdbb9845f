// Command gentask writes generated tasks to a folder:
//
//	go run ./learner/generate/cmd/gentask -out tasks features:1000 noughts
//
// Each task is NAME.las, with its hidden theory in NAME.hidden.lp and a row in
// index.tsv that gives its flags and that theory's score.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/safefile"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
)

const (
	indexHeader = "name\tflags\tupper_bound\n"

	// maxSize keeps a task's text, which is built in memory, to a few gigabytes.
	maxSize = 5_000_000
)

func main() {
	out := flag.String("out", ".", "write into this `folder`")
	seed := flag.Uint64("seed", 1, "another seed gives other tasks")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: gentask [flags] FAMILY[:SIZE]...")
		fmt.Fprintln(os.Stderr, "SIZE is the number of orderings or, in a family with none, of examples")
		fmt.Fprintln(os.Stderr, "example: gentask -out tasks features:1000 noughts")
		flag.PrintDefaults()
		for _, f := range slices.Concat(generate.Families(), generate.RuleFamilies()) {
			fmt.Fprintf(os.Stderr, "%-10s %s\n", f.Name, f.About)
		}
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	for _, request := range flag.Args() {
		task, err := makeTask(request, *seed)
		if err == nil {
			err = save(*out, task)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "gentask:", err)
			os.Exit(1)
		}
		fmt.Println(strings.Join(append([]string{filepath.Join(*out, task.Name+".las")}, task.Flags()...), " "))
	}
}

func makeTask(request string, seed uint64) (*generate.Task, error) {
	name, sizeText, sized := strings.Cut(request, ":")
	family, err := generate.Lookup(name)
	if err != nil {
		return nil, err
	}
	size := family.Sizes[0]
	if sized {
		size, err = strconv.Atoi(sizeText)
		if err != nil || size < 1 || size > maxSize {
			return nil, fmt.Errorf("%s: the size must be from 1 to %d", request, maxSize)
		}
	}
	return family.Task(size, seed), nil
}

func save(folder string, task *generate.Task) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	indexPath := filepath.Join(folder, "index.tsv")
	index, err := os.ReadFile(indexPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		index = []byte(indexHeader)
	case err != nil:
		return err
	case !strings.HasPrefix(string(index), indexHeader):
		return fmt.Errorf("%s has other columns than gentask writes: choose another folder", indexPath)
	}
	if !strings.Contains(string(index), "\n"+task.Name+"\t") {
		bound := ""
		if task.HiddenScore < learner.Infinite {
			bound = strconv.FormatInt(task.HiddenScore, 10)
		}
		index = fmt.Appendf(index, "%s\t%s\t%s\n", task.Name, strings.Join(task.Flags(), " "), bound)
	}
	stem := filepath.Join(folder, task.Name)
	return errors.Join(
		safefile.WriteBytes(context.Background(), stem+".las", []byte(task.Text)),
		safefile.WriteBytes(context.Background(), stem+".hidden.lp", []byte(task.Hidden)),
		safefile.WriteBytes(context.Background(), indexPath, index),
	)
}
