package codec

import "encoding/binary"

// AppendRecord appends an encoded key and value as one record, the unit of every shuffle and spill:
//
//	uvarint(key length) uvarint(value length) key value
func AppendRecord(dst, key, value []byte) []byte {
	if end := len(dst) + len(Numbers{}); len(key) == 8 && len(value) == 8 && end <= cap(dst) {
		(*Numbers)(dst[len(dst):end]).Set((*[8]byte)(key), (*[8]byte)(value))
		return dst[:end]
	}
	if len(key)|len(value) < 0x80 {
		dst = append(dst, byte(len(key)), byte(len(value)))
	} else {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(key))), uint64(len(value)))
	}
	return append(append(dst, key...), value...)
}

// MaxRecordOverhead is the most that a record takes beside its key and value.
const MaxRecordOverhead = 2 * binary.MaxVarintLen32

// CutRecord returns the first record of a block that AppendRecord wrote, and the rest of the block.
func CutRecord(block []byte) (key, value, rest []byte) {
	keySize, valueSize, start := uint64(block[0]), uint64(block[1]), 2
	if keySize|valueSize >= 0x80 {
		var width int
		keySize, start = binary.Uvarint(block)
		valueSize, width = binary.Uvarint(block[start:])
		start += width
	}
	block = block[start:]
	return block[:keySize], block[keySize : keySize+valueSize], block[keySize+valueSize:]
}

// EachRecord hands the records of a block to each, until that returns an error.
func EachRecord(block []byte, each func(key, value []byte) error) (err error) {
	for len(block) > 0 && err == nil {
		var key, value []byte
		key, value, block = CutRecord(block)
		err = each(key, value)
	}
	return err
}

// DecodeRecords fills keys and values from the first records of a block. It returns how many those are, and the rest of
// the block. The keys point into it.
func (c Codec[T]) DecodeRecords(d *Decoder, block []byte, keys []string, values []T) (n int, rest []byte) {
	for n, block = c.cutNumbers(block, keys, values); n < len(keys) && len(block) > 0; n++ {
		var key []byte
		key, d.Bytes, block = CutRecord(block)
		keys[n] = View(key)
		c.Decode(d, &values[n])
	}
	return n, block
}

// A Cursor steps through records.
type Cursor interface {
	// Next moves to the next record, and reports whether there is one.
	Next() bool
	// Record returns the current record, which is valid until the next call of Next.
	Record() (key, value []byte)
	// Err returns the error that ended the records early, if one did.
	Err() error
}
