package scenefile

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/tyndall-render/tyndall/format/gltf"
	"github.com/tyndall-render/tyndall/format/mesh"
	"github.com/tyndall-render/tyndall/format/picture"
	"github.com/tyndall-render/tyndall/internal/keys"
	"github.com/tyndall-render/tyndall/scene"
)

// assets holds what has been read, so that a file named twice is read once and
// its users share one tree or texture.
type assets struct {
	files    []string
	listed   map[string]bool
	contents map[asset]any
}

type asset struct {
	kind       reflect.Type
	file, part string
}

func newAssets() assets { return assets{listed: map[string]bool{}, contents: map[asset]any{}} }

func (a *assets) depend(files ...string) {
	for _, file := range files {
		if !a.listed[file] {
			a.listed[file] = true
			a.files = append(a.files, file)
		}
	}
}

// resolve finds a file that the scene names. A backslash separates folders on
// every system, so that a scene written on Windows renders on a Linux farm.
func (d *decoder) resolve(name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(d.path), name)
}

// read returns a part of a file on behalf of the key at path.
func read[T any](d *decoder, path, file, part string, reader func(string) (T, []string, error)) (T, error) {
	id := asset{reflect.TypeFor[T](), file, part}
	if known, ok := d.contents[id].(T); ok {
		return known, nil
	}
	content, warnings, err := reader(file)
	if err != nil {
		// A fault with a line of its own, or in a bare model, is shown best as it is.
		if inner, ok := errors.AsType[*scene.Error](err); ok && (inner.Line > 0 || file == filepath.Clean(d.path)) {
			return content, err
		}
		return content, d.blame(path, err)
	}
	d.depend(file)
	d.warnings = append(d.warnings, warnings...)
	d.contents[id] = content
	return content, nil
}

// readNamed reads the file whose name is raw.
func readNamed[T any](d *decoder, path string, raw any, reader func(string) (T, []string, error)) (content T, err error) {
	name, _ := raw.(string)
	if name == "" {
		return content, d.errorf(path, "must be the name of a file, not %s", describe(raw))
	}
	return read(d, path, d.resolve(name), "", reader)
}

func (d *decoder) mesh(path string, raw any) (*scene.Mesh, error) {
	return readNamed(d, path, raw, mesh.Read)
}

func (d *decoder) image(path string, raw any) (*scene.Image, error) {
	return readNamed(d, path, raw, picture.Read)
}

func (d *decoder) poses(path, name string) ([]scene.Pose, error) {
	return readNamed(d, path, name, sheetReader((*sheet).poses))
}

func (d *decoder) phaseTable(path, name string) ([]scene.PhaseSample, error) {
	return readNamed(d, path, name, sheetReader((*sheet).phaseTable))
}

func sheetReader[T any](interpret func(*sheet) (T, error)) func(string) (T, []string, error) {
	return func(file string) (content T, _ []string, err error) {
		text, err := readText(file)
		if err != nil {
			return content, nil, err
		}
		s, err := parseSheet(text, file)
		if err != nil {
			return content, nil, err
		}
		content, err = interpret(s)
		return content, nil, err
	}
}

// model fills m from its glTF file, unless the table spells out its contents.
func (d *decoder) model(path string, given table, m *scene.Model) error {
	switch spelt := given.has("shapes") || given.has("lights") || given.has("cameras"); {
	case spelt == given.has("file"):
		return d.errorf(path, "needs either a file, or its own shapes, lights and cameras")
	case spelt:
		return nil
	}
	contents, err := readNamed(d, keys.Join(path, "file"), m.File, func(file string) (*scene.Model, []string, error) {
		loaded, err := gltf.Read(file)
		if err != nil {
			return nil, nil, err
		}
		d.depend(loaded.Files...)
		return loaded.Model, loaded.Warnings, nil
	})
	if err != nil {
		return err
	}
	m.File = d.resolve(m.File)
	m.Shapes, m.Lights, m.Cameras = contents.Shapes, contents.Lights, contents.Cameras
	return nil
}
