package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m, main) }

// rounded cuts floats short, since their last digits differ between architectures.
func rounded(text string) string {
	return regexp.MustCompile(`\d+\.\d+`).ReplaceAllStringFunc(text, func(number string) string {
		f, _ := strconv.ParseFloat(number, 64)
		return fmt.Sprintf("%.4f", f)
	})
}

func masters(t *testing.T) []string {
	_, a := testkit.Worker(t)
	_, b := testkit.Worker(t)
	return []string{"local", "local[4]", "local-cluster[2]", a + "," + b}
}

func TestGolden(t *testing.T) {
	for _, master := range masters(t) {
		for example, input := range map[string]string{"wordcount": "harbour.txt", "sort": "story.txt"} {
			out := testkit.OutDir(t)
			result := testkit.Run(t, example, "testdata/"+input, out, "--master", master)
			require.Empty(t, result.OK())
			require.Regexp(t, "^Job defined. The cluster is idle.\nAction called! Now executing the job...\nStage 1", result.Stderr)
			testkit.GoldenFolder(t, "07-"+example, out)
		}
		for _, command := range []string{"pagerank testdata/edges.txt", "kmeans testdata/points.txt 3", "tasks 100", "evensquares 10",
			"longestline testdata/harbour.txt", "logfilter testdata/access.log", "join testdata/access.log"} {
			args := strings.Fields(command)
			testkit.Golden(t, "07-"+args[0]+".txt", rounded(testkit.Run(t, append(args, "--master", master)...).OK()))
		}
	}
}

func sortedLines(t *testing.T, dir string) []string {
	var lines []string
	for _, content := range testkit.Folder(t, dir) {
		lines = slices.AppendSeq(lines, strings.Lines(content))
	}
	return slices.Sorted(slices.Values(lines))
}

func TestStagesFourToSevenCountAlike(t *testing.T) {
	for _, other := range []string{"04-word_count", "05-word_count"} {
		require.Equal(t, sortedLines(t, testkit.Testdata("golden/"+other)), sortedLines(t, testkit.Testdata("golden/07-wordcount")))
	}
}

func TestAWorkerFetchesABinaryOnce(t *testing.T) {
	worker, address := testkit.Worker(t)
	for range 2 {
		testkit.Run(t, "tasks", "1", "--master", address).OK()
	}
	worker.Await(`Fetched the driver's binary, \w+\.\nStarted an executor.*\nStarted an executor`)
}

func TestMistakes(t *testing.T) {
	out := testkit.OutDir(t)
	testkit.Run(t, "wordcount", "nowhere.txt", out, "--master", "local-cluster[2]").Fails(1, "nowhere.txt: no such file")
	testkit.Run(t, "pagerank", testkit.File(t, "e.txt", "1 2\n\n3\n")).Fails(1, "e.txt, line 3: want two page numbers")
	testkit.Run(t, "kmeans", testkit.File(t, "p.txt", "1 2\n3\n"), "2").Fails(1, "p.txt, line 2: the point has 1 numbers")
	testkit.Run(t, "kmeans", testkit.File(t, "p.txt", "1 2\n3 NaN\n"), "2").Fails(1, `p.txt, line 2: "NaN" is not a number`)
	testkit.Run(t, "tasks", "many").Fails(2, "N must be a whole number")
	testkit.Run(t, "tasks", "1", "--master", "yarn").Fails(2, "the master is local")
	testkit.Run(t, "tasks", "1", "--master", "local[0]").Fails(2, "whole number")
	testkit.Run(t, "submit", "nowhere.go").Fails(1, "nowhere.go: no such file")
	worker, address := testkit.Worker(t)
	testkit.Run(t, "worker", address).Fails(1, "in use")
	worker.Kill()
	testkit.Run(t, "tasks", "1", "--master", address).Fails(1, "cannot use worker .*connection refused")
	require.Empty(t, testkit.Beside(t, out))
}

func TestAProgramInAnotherModuleRunsUnderEveryMaster(t *testing.T) {
	program := testkit.Module(t, "testdata/programs/wordcount.go.txt")
	binary := testkit.Build(t, program)
	for _, master := range masters(t) {
		out := testkit.OutDir(t)
		testkit.Run(t, "submit", binary, "testdata/harbour.txt", out, "--master", master, "--memory", "64MiB", "--cores", "2").OK()
		testkit.GoldenFolder(t, "07-wordcount", out)
	}
	out := testkit.OutDir(t)
	testkit.Run(t, "submit", program, "testdata/harbour.txt", out, "--executors", "2").OK()
	testkit.GoldenFolder(t, "07-wordcount", out)
}

func TestFaultATaskReadsAPackageVariableThatTheDriverChanges(t *testing.T) {
	program := filepath.Join(testkit.Module(t, "testdata/programs/trap.go.txt"), "main.go")
	testkit.Run(t, "submit", program).Fails(1, `main.go:\d+: a task reads the package variable limit.*rdd.Bind`)
}
