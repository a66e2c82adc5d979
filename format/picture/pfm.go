package picture

import (
	"encoding/binary"
	"errors"
	"math"
	"regexp"
	"strconv"

	"github.com/tyndall-render/tyndall/scene"
)

var pfmHeader = regexp.MustCompile(`^P([Ff])\s+(\d{1,9})\s+(\d{1,9})\s+(-?)[\d.eE+-]+[ \t]*(\r\n|\s)`)

// decodePFM reads a portable float map: rows from the bottom, little-endian if
// the header's scale is negative. The scale's size is ignored, as is usual.
func decodePFM(data []byte) (*scene.Image, error) {
	header := pfmHeader.FindSubmatch(data[:min(len(data), 256)])
	if header == nil {
		return nil, errors.New("the PFM header is not a width, a height and a scale")
	}
	channels := 3
	if header[1][0] == 'f' {
		channels = 1
	}
	width, _ := strconv.Atoi(string(header[2])) // the pattern admits only numbers that fit
	height, _ := strconv.Atoi(string(header[3]))
	var order binary.ByteOrder = binary.BigEndian
	if len(header[4]) > 0 {
		order = binary.LittleEndian
	}
	body := data[len(header[0]):]
	if err := checkSize(width, height, len(body), float64(4*channels)); err != nil {
		return nil, err
	}
	out := newFloatImage(width, height)
	for i := range width * height {
		pixel := out.Floats[4*((height-1-i/width)*width+i%width):]
		for c := range 3 {
			pixel[c] = math.Float32frombits(order.Uint32(body[4*(channels*i+c%channels):]))
		}
	}
	return out, nil
}
