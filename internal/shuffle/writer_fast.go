package shuffle

import "github.com/kindling/kindling/internal/codec"

// AddAll adds a record for each key, to the partition at the same index. The values lie one after another, and are all
// of one size.
func (w *Writer) AddAll(partitions []int32, keys []string, values []byte) error {
	size := len(values) / max(len(keys), 1)
	for i, partition := range partitions {
		key, value := codec.Bytes(keys[i]), values[i*size:(i+1)*size]
		if spool := w.partitions[partition]; spool != nil && len(key) == 8 && size == 8 && spool.AppendNumbers((*[8]byte)(key), (*[8]byte)(value)) {
			continue
		}
		if err := w.Add(int(partition), key, value); err != nil {
			return err
		}
	}
	return nil
}
