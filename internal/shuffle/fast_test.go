package shuffle

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/memory"
)

func TestAddBlockEqualsAStableSortAndLeavesTheBlocksAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int64{1 << 12, 1 << 17, 1 << 19, 1 << 26} {
		budget := memory.NewBudget(size, 1)
		sorter := NewSorter(budget.Share())
		var want, got []record
		var blocks, copies [][]byte
		for range 200 {
			var block []byte
			for range 128 { // Of 16 bytes each, so at one of the budgets a block is as large as a page.
				r := record{fmt.Sprintf("%04d", random.IntN(500)), fmt.Sprintf("%010d", len(want))}
				want, block = append(want, r), codec.AppendRecord(block, []byte(r.key), []byte(r.value))
			}
			blocks, copies = append(blocks, block), append(copies, bytes.Clone(block))
			require.NoError(t, sorter.AddBlock(block))
		}
		require.Equal(t, size < 1<<26, len(sorter.runs) > 0, "it spills when it must")
		require.NoError(t, sorter.Each(func(key, value []byte) error {
			got = append(got, record{string(key), string(value)})
			return nil
		}))
		slices.SortStableFunc(want, byKey)
		require.True(t, slices.Equal(want, got))
		require.True(t, slices.EqualFunc(blocks, copies, bytes.Equal))
		sorter.Close()
		require.NoError(t, budget.Close())
	}
}
