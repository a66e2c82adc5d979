// Package mesh reads PLY and Wavefront OBJ files, and writes PLY.
//
// A file gives one mesh, for one material. Polygons may be concave. Texture
// coordinates are turned to run down the image, as [scene.Mesh] has them.
package mesh

import (
	"bytes"
	"errors"
	"math"
	"path/filepath"
	"strings"

	"github.com/tyndall-render/tyndall/format/internal/input"
	"github.com/tyndall-render/tyndall/scene"
)

// Read reads a PLY or OBJ file. The error is a [*scene.Error].
func Read(path string) (mesh *scene.Mesh, warnings []string, err error) {
	data, err := input.Read(path)
	if err != nil {
		return nil, nil, err
	}
	if mesh, warnings, err = decode(input.TrimBOM(data), filepath.Ext(path)); err != nil {
		placed, ok := errors.AsType[*scene.Error](err)
		if !ok {
			placed = &scene.Error{Err: err}
		}
		placed.File = path
		return nil, nil, placed
	}
	for i := range warnings {
		warnings[i] = path + ": " + warnings[i]
	}
	mesh.File = path
	return mesh, warnings, nil
}

func decode(data []byte, extension string) (*scene.Mesh, []string, error) {
	switch extension = strings.ToLower(extension); {
	case bytes.HasPrefix(data, []byte("ply")):
		mesh, err := decodePLY(data)
		return mesh, nil, err
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return nil, nil, errors.New("the file is UTF-16: save it as UTF-8")
	case extension == ".obj":
		return decodeOBJ(data)
	case extension == ".gltf" || extension == ".glb":
		return nil, nil, errors.New("a glTF file is a model, not a mesh: list it under [[models]]")
	}
	return nil, nil, errors.New("not a PLY or OBJ file")
}

var errNoFaces = errors.New("the file has no faces; points, lines, curves and strips are not read")

// fits reports whether v is finite as a float32.
func fits(v float64) bool { return math.Abs(v) <= math.MaxFloat32 }

// decodeSRGB turns a vertex colour as modelling programs save it into linear light.
func decodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// A seam is what may differ between the corners that meet at one position.
type seam struct {
	uv     [2]float32
	normal [3]float32
}

// splitSeams gives each distinct pair of a position and a seam its own vertex,
// renumbers the corners, and returns each vertex's seam. A position keeps its
// number for the first seam that it has, so only true seams touch the map.
func splitSeams(m *scene.Mesh, corners []uint32, seamAt func(corner int) seam) []seam {
	type key struct {
		position uint32
		seam
	}
	seams, used := make([]seam, len(m.Positions)), make([]bool, len(m.Positions))
	copies := map[key]uint32{}
	for i, position := range corners {
		s := seamAt(i)
		if !used[position] {
			used[position], seams[position] = true, s
		}
		if seams[position] == s {
			continue
		}
		vertex, known := copies[key{position, s}]
		if !known {
			vertex = uint32(len(m.Positions))
			copies[key{position, s}] = vertex
			seams = append(seams, s)
			m.Positions, m.Colors = repeat(m.Positions, position), repeat(m.Colors, position)
			m.Normals, m.Tangents = repeat(m.Normals, position), repeat(m.Tangents, position)
		}
		corners[i] = vertex
	}
	return seams
}

func repeat[T any](attribute []T, vertex uint32) []T {
	if len(attribute) == 0 {
		return nil
	}
	return append(attribute, attribute[vertex])
}

func uvsOf(seams []seam) [][][2]float32 {
	uvs := make([][2]float32, len(seams))
	for i, s := range seams {
		uvs[i] = s.uv
	}
	return [][][2]float32{uvs}
}

// nextWord splits the first word from text. It is empty at the end.
func nextWord(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}
