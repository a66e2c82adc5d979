package vdb

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

var order = binary.LittleEndian

// A stream reads a file's fields. After the first fault it yields zeros, so that
// callers check err once a node.
type stream struct {
	file     io.ReaderAt
	at, size int64
	buffered *bufio.Reader
	scratch  []byte
	err      error
}

func newStream(file io.ReaderAt, size int64) *stream {
	return &stream{file: file, size: size, buffered: bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 1<<14)}
}

func (s *stream) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// holds reports whether that many bytes remain, and fails if not.
func (s *stream) holds(bytes int64) bool {
	if s.err == nil && (bytes < 0 || bytes > s.size-s.at) {
		s.err = errTruncated
	}
	return s.err == nil
}

func (s *stream) skip(bytes int64) {
	if s.holds(bytes) {
		s.seek(s.at + bytes)
	}
}

func (s *stream) seek(to int64) {
	if ahead := to - s.at; ahead >= 0 && ahead <= int64(s.buffered.Buffered()) {
		_, _ = s.buffered.Discard(int(ahead)) // cannot fail within the buffer
	} else {
		s.buffered.Reset(io.NewSectionReader(s.file, to, s.size-to))
	}
	s.at = to
}

// bytes returns the next n bytes, which are good until the next call. The caller
// has bounded n.
func (s *stream) bytes(n int) []byte {
	s.scratch = slices.Grow(s.scratch[:0], n)[:n]
	if s.holds(int64(n)) {
		_, s.err = io.ReadFull(s.buffered, s.scratch)
		s.at += int64(n)
	}
	if s.err != nil {
		clear(s.scratch)
	}
	return s.scratch
}

func (s *stream) byte() byte       { return s.bytes(1)[0] }
func (s *stream) uint32() uint32   { return order.Uint32(s.bytes(4)) }
func (s *stream) int64() int64     { return int64(order.Uint64(s.bytes(8))) }
func (s *stream) float64() float64 { return math.Float64frombits(order.Uint64(s.bytes(8))) }

func (s *stream) string() string {
	const longest = 1 << 16
	length := s.uint32()
	if s.holds(int64(length)) && length > longest {
		s.fail("the file is damaged: a name is %d bytes long", length)
	}
	if s.err != nil {
		return ""
	}
	return string(s.bytes(int(length)))
}
