package commit

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/testkit"
)

// stage begins an output, and commits one part with the given content beside an attempt that does not count.
func stage(t *testing.T, path, content string, options Options) *Output {
	o, err := Begin(path, options)
	require.NoError(t, err)
	t.Cleanup(o.Abort)
	for attempt, text := range []string{"lost", content} {
		w, err := o.Create(t.Context(), File{int64(attempt), 0, "part-00000"})
		require.NoError(t, err)
		_, err = io.WriteString(w, text)
		require.NoError(t, errors.Join(err, w.Close()))
	}
	o.Commit([]File{{1, 0, "part-00000"}})
	return o
}

func names(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	return paths
}

func output(content string) map[string]string {
	return map[string]string{"part-00000": content, Marker: ""}
}

func TestFaultTheJobFailsOrIsKilledAtAnyMoment(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "deep", "out")
	failed := stage(t, out, "a", Options{})
	require.NoDirExists(t, out)
	require.False(t, failed.staging.Sweep(), "its driver is alive")
	failed.Abort()
	require.Empty(t, names(t, dir))

	killed := stage(t, out, "b", Options{})
	require.NoError(t, killed.lock.Close()) // As the system does.
	require.NoError(t, stage(t, out, "c", Options{}).Publish(t.Context()))
	require.Equal(t, []string{out}, names(t, filepath.Dir(out)))
	require.Equal(t, output("c"), testkit.Folder(t, out))
}

func TestFaultOutdirExists(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	require.NoError(t, stage(t, out, "old", Options{}).Publish(t.Context()))
	_, err := Begin(out, Options{})
	require.ErrorContains(t, err, "already exists")

	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(filepath.Join(out, "part-00000"), link))
	_, err = Begin(out, Options{Overwrite: true, Inputs: []string{link}})
	require.ErrorContains(t, err, "it holds the job's input")

	next := stage(t, out, "new", Options{Overwrite: true})
	require.Equal(t, output("old"), testkit.Folder(t, out))
	require.NoError(t, next.Publish(t.Context()))
	require.Equal(t, output("new"), testkit.Folder(t, out))
	require.Equal(t, []string{out}, names(t, filepath.Dir(out)))

	require.NoError(t, os.WriteFile(filepath.Join(out, "thesis.txt"), nil, 0o666))
	_, err = Begin(out, Options{Overwrite: true})
	require.ErrorContains(t, err, "it holds thesis.txt")
	_, err = Begin(filepath.Dir(out), Options{Overwrite: true})
	require.ErrorContains(t, err, "it has no _SUCCESS")
}

func TestFaultTwoJobsWriteOneOutdir(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	a, b := stage(t, out, "a", Options{}), stage(t, out, "b", Options{})
	results := make(chan error)
	go func() { results <- a.Publish(t.Context()) }()
	errB := b.Publish(t.Context())
	errA := <-results
	require.NotEqual(t, errA == nil, errB == nil)
	require.ErrorContains(t, errors.Join(errA, errB), "already exists")
	require.Equal(t, output(map[bool]string{true: "a", false: "b"}[errA == nil]), testkit.Folder(t, out))
}

func TestFaultAFileCannotBeSynced(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	o := stage(t, out, "a", Options{})
	o.syncs.start(File{1, 0, "part-00000"}, func() error { return errors.New("the disk has failed") })
	require.ErrorContains(t, o.Publish(t.Context()), "the disk has failed")
	require.NoDirExists(t, out)

	o = stage(t, out, "a", Options{})
	o.syncs.start(File{0, 0, "part-00000"}, func() error { return errors.New("the disk has failed") })
	require.NoError(t, o.Publish(t.Context()), "that attempt does not count")
}

func TestAWorkerNearbyLeavesSyncingToTheDriver(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	o, err := Begin(out, Options{})
	require.NoError(t, err)
	defer o.Abort()
	adopted, refused := File{1, 0, "a"}, File{2, 0, "b"}
	for file, handOver := range map[File]func() error{
		adopted: func() error { return o.Adopt(adopted) },
		refused: func() error { return errors.New("no") },
	} {
		w, err := o.Staging().CreateNear(file, handOver)
		require.NoError(t, err)
		_, err = io.WriteString(w, file.Name)
		require.NoError(t, errors.Join(err, w.Close()))
	}
	require.Error(t, o.Adopt(File{3, 0, "never written"}))
	o.Commit([]File{adopted, refused})
	require.NoError(t, o.Publish(t.Context()))
	require.Equal(t, map[string]string{"a": "a", "b": "b", Marker: ""}, testkit.Folder(t, out))
}
