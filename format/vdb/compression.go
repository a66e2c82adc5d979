package vdb

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// The bits of a grid's compression.
const (
	compressZip = 1 << iota
	compressActiveMask
	compressBlosc
)

// A decompressor keeps its buffers from one node to the next.
type decompressor struct {
	plain, shuffled []byte
	zip             io.Reader
}

// decompress reads an array that has size bytes when plain.
func (t *tree) decompress(size int) []byte {
	if t.compression&(compressZip|compressBlosc) == 0 {
		return t.bytes(size)
	}
	packedSize := t.int64()
	switch {
	case packedSize == -int64(size): // stored as it is
		return t.bytes(size)
	case packedSize <= 0 || packedSize > int64(2*size+1024):
		t.fail("the file is damaged: an array of %d bytes is packed into %d", size, packedSize)
		return nil
	}
	packed := t.bytes(int(packedSize))
	t.plain = slices.Grow(t.plain[:0], size)[:size]
	unpack := t.unzip
	if t.compression&compressBlosc != 0 {
		unpack = t.unblosc
	}
	if err := unpack(packed); err != nil {
		t.fail("cannot decompress the voxels: %w", err)
	}
	return t.plain
}

func (d *decompressor) unzip(packed []byte) (err error) {
	if d.zip == nil {
		d.zip, err = zlib.NewReader(bytes.NewReader(packed))
	} else {
		err = d.zip.(zlib.Resetter).Reset(bytes.NewReader(packed), nil)
	}
	if err != nil {
		return err
	}
	if _, err = io.ReadFull(d.zip, d.plain); err != nil {
		return err
	}
	extra, err := io.CopyN(io.Discard, d.zip, 1) // reaching the end tests the checksum
	if extra > 0 {
		return errors.New("there are too many")
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

var errBlosc = errors.New("the Blosc frame is damaged")

// unblosc undoes a frame of Blosc 1: a header, the offset of each block, and
// blocks of LZ4 whose bytes were first sorted by their place in a number.
func (d *decompressor) unblosc(frame []byte) error {
	const (
		headerSize = 16
		shuffled   = 0x01
		copied     = 0x02
		bitShuffle = 0x04
		unsplit    = 0x10
		codecLZ4   = 1
	)
	if len(frame) < headerSize || int64(order.Uint32(frame[4:])) != int64(len(d.plain)) {
		return errBlosc
	}
	flags, typeSize, blockSize := frame[2], int(frame[3]), int(order.Uint32(frame[8:])&(1<<31-1))
	switch {
	case flags&copied != 0 || len(d.plain) == 0:
		if copy(d.plain, frame[headerSize:]) < len(d.plain) {
			return errBlosc
		}
		return nil
	case flags>>5 != codecLZ4 || flags&bitShuffle != 0:
		return fmt.Errorf("the Blosc flags are %#x, but OpenVDB uses LZ4 with a byte shuffle", flags)
	case typeSize == 0 || blockSize == 0:
		return errBlosc
	}
	offsets := frame[headerSize:]
	for block := range slices.Chunk(d.plain, blockSize) {
		if len(offsets) < 4 || int64(order.Uint32(offsets)) > int64(len(frame)) {
			return errBlosc
		}
		streams := 1
		if flags&unsplit == 0 && typeSize <= 16 && len(block) == blockSize && blockSize/typeSize >= 128 {
			streams = typeSize
		}
		d.shuffled = slices.Grow(d.shuffled[:0], len(block))[:len(block)]
		if err := expandStreams(d.shuffled, frame[order.Uint32(offsets):], streams); err != nil {
			return err
		}
		copy(block, d.shuffled)
		if flags&shuffled != 0 {
			unshuffle(block, d.shuffled, typeSize)
		}
		offsets = offsets[4:]
	}
	return nil
}

// expandStreams fills out from equal parts, each of which has its packed length first.
func expandStreams(out, packed []byte, streams int) error {
	if len(out)%streams != 0 {
		return errBlosc
	}
	for part := range slices.Chunk(out, len(out)/streams) {
		if len(packed) < 4 || int64(order.Uint32(packed)) > int64(len(packed)-4) {
			return errBlosc
		}
		source := packed[4:][:order.Uint32(packed)]
		packed = packed[4+len(source):]
		if len(source) == len(part) {
			copy(part, source)
		} else if n, err := lz4.UncompressBlock(source, part); err != nil || n != len(part) {
			return errBlosc
		}
	}
	return nil
}

// unshuffle leaves alone any bytes after the last whole number.
func unshuffle(out, planes []byte, typeSize int) {
	count := len(out) / typeSize
	for place := range typeSize {
		for i, b := range planes[place*count:][:count] {
			out[i*typeSize+place] = b
		}
	}
}
