//go:build integration

package scheduler

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/testkit"
)

// TestSimulationCatchesPlantedBugs builds the scheduler with one bug at a time, and expects the simulation to name it.
func TestSimulationCatchesPlantedBugs(t *testing.T) {
	for _, bug := range []struct{ name, file, right, wrong, caught string }{
		{"a killed attempt counts", "attempts.go", "if a.killed {", "if false {", "commit|could have finished"},
		{"the losing copy is not killed", "attempts.go", "s.killAll(t)\n\ts.blame", "s.blame", "two attempts commit|starts that is done"},
		{"a changed output is not noticed", "attempts.go", "t.summed && t.checksum != e.Checksum", "false", "version that has been replaced"},
		{"a dead worker's outputs still count", "workers.go", "slices.Concat(interrupted, s.revokeOutputs(w))", "slices.Concat(interrupted)", "without its inputs"},
		{"a dead worker's tasks are forgotten", "workers.go", "\t\ts.enqueue(a.task)\n", "", "never ends"},
		{"silence goes unnoticed", "workers.go", "s.now-w.heard > s.policy.Timeout", "false", "is not given up"},
		{"a stage does not wait for its parents", "stages.go", "st.needed && st.blocked == 0", "st.needed", "without its inputs"},
		{"a task is retried without end", "attempts.go", "len(t.failedOn) >= s.policy.Attempts", "false", "never ends"},
	} {
		t.Run(bug.name, func(t *testing.T) {
			source, err := os.ReadFile(bug.file)
			require.NoError(t, err)
			require.Equal(t, 1, strings.Count(string(source), bug.right))
			path, err := filepath.Abs(bug.file)
			require.NoError(t, err)
			planted := testkit.File(t, bug.file, strings.Replace(string(source), bug.right, bug.wrong, 1))
			overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: planted}})
			require.NoError(t, err)

			output, err := exec.Command("go", "test", "-overlay", testkit.File(t, "overlay.json", string(overlay)), "-run", "TestSimulation$").CombinedOutput()
			require.Error(t, err, "the bug went unnoticed")
			require.Regexp(t, bug.caught, string(output))
			require.Contains(t, string(output), "-seed ")
		})
	}
}
