package codec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func batchRoundTrip[T any](t require.TestingT, batch []T) []T {
	var e Encoder
	Must[T]().EncodeAll(&e, batch)
	require.NoError(t, e.Err)
	d := Decoder{Bytes: e.Bytes}
	back := Must[T]().DecodeAll(&d, []T{})
	require.NoError(t, d.Finish())

	cut := Decoder{Bytes: e.Bytes[:len(e.Bytes)-1]}
	Must[T]().DecodeAll(&cut, nil)
	require.Error(t, cut.Finish())

	clear(e.Bytes) // The values must not point into it.
	require.Equal(t, batch, back)
	return back
}

func TestBatchesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { batchRoundTrip(t, rapid.SliceOfN(rapid.Make[sample](), 1, 8).Draw(t, "batch")) })
	batchRoundTrip(t, []tree{})
	batchRoundTrip(t, []tree{{"a", []tree{{}}, &tree{label: "b"}}, {}})
	batchRoundTrip(t, [][]float64{nil, {}, {1, 2}, nil, make([]float64, slabSize), {}, {3}})
	batchRoundTrip(t, []string{"", "a", strings.Repeat("b", slabSize-1), "", "c", strings.Repeat("d", 3*slabSize), ""})
}

func TestSlicesOfABatchShareNothing(t *testing.T) {
	batch := batchRoundTrip(t, [][]int{{1}, {}, {}, {2}})
	batch[0], batch[1] = append(batch[0], 8), append(batch[1], 9)
	require.Equal(t, [][]int{{1, 8}, {9}, {}, {2}}, batch)
}

func TestDamagedBatchesGiveErrorsOrValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var e Encoder
		Must[sample]().EncodeAll(&e, rapid.SliceOfN(rapid.Make[sample](), 1, 3).Draw(t, "batch"))
		e.Bytes[rapid.IntRange(0, len(e.Bytes)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "damage")
		require.NotPanics(t, func() { Must[sample]().DecodeAll(&Decoder{Bytes: e.Bytes}, nil) })
	})
}

func TestRecordsDecodeAlikeWhateverTheirKeys(t *testing.T) {
	want := []string{"8 bytes.", "8 again.", "short", "8 a last"}
	var block []byte
	for i, key := range want {
		block = AppendRecord(block, []byte(key), []byte{byte(i), 0, 0, 0, 0, 0, 0, 0})
	}
	keys, values := make([]string, 3), make([]int64, 3)
	n, rest := Must[int64]().DecodeRecords(new(Decoder), block, keys, values)
	require.Equal(t, want[:3], keys[:n])
	require.Equal(t, []int64{0, 1, 2}, values)
	n, rest = Must[int64]().DecodeRecords(new(Decoder), rest, keys, values)
	require.Equal(t, want[3:], keys[:n])
	require.Equal(t, int64(3), values[0])
	require.Empty(t, rest)
}
