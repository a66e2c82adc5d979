package scenefile

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tyndall-render/tyndall/internal/keys"
	"github.com/tyndall-render/tyndall/scene"
)

// decoder turns a document into a scene.
type decoder struct {
	*document
	assets
	layouts   layouts
	scene     scene.Scene
	media     map[string]*scene.Medium
	materials map[string]*scene.Material
	warnings  []string
}

func newDecoder(doc *document) *decoder {
	return &decoder{
		document: doc, assets: newAssets(), layouts: layouts{},
		media: map[string]*scene.Medium{}, materials: map[string]*scene.Material{},
	}
}

func (d *decoder) load(set []string) (*Loaded, error) {
	for _, text := range set {
		if err := d.set(text); err != nil {
			return nil, err
		}
	}
	s := &d.scene
	if err := d.decodeScene(s); err != nil {
		return nil, err
	}
	if err := s.Validate(); err != nil {
		if invalid, ok := errors.AsType[*scene.Error](err); ok {
			err = d.blame(invalid.Key, invalid.Err)
		}
		return nil, err
	}
	return &Loaded{Scene: new(*s), Files: d.files, Warnings: d.warnings}, nil
}

func (d *decoder) errorf(path, format string, args ...any) error {
	return d.blame(path, fmt.Errorf(format, args...))
}

func (d *decoder) warnf(path, format string, args ...any) {
	const mostWarnings = 100
	switch {
	case len(d.warnings) < mostWarnings:
		warning := d.blame(path, fmt.Errorf(format, args...))
		warning.Source = ""
		d.warnings = append(d.warnings, warning.Error())
	case len(d.warnings) == mostWarnings:
		d.warnings = append(d.warnings, d.path+": further warnings are left out")
	}
}

func (d *decoder) decodeScene(s *scene.Scene) error {
	if version := d.root["version"]; version != nil && version != int64(Version) {
		return d.errorf("version", "is %v, but this Tyndall reads version %d", version, Version)
	}
	// Names come first, so that a table may use one that the file defines later.
	media, err := declare(d, "media", d.media, func(name string) *scene.Medium { return &scene.Medium{Name: name} })
	if err != nil {
		return err
	}
	materials, err := declare(d, "materials", d.materials, func(name string) *scene.Material {
		m := scene.NewMaterial()
		m.Name = name
		return m
	})
	if err != nil {
		return err
	}
	s.Media, s.Materials = media, materials
	if err := define(d, "media", d.media); err != nil {
		return err
	}
	if err := define(d, "materials", d.materials); err != nil {
		return err
	}
	rest := maps.Clone(d.root)
	delete(rest, "media")
	delete(rest, "materials")
	return d.table("", rest, reflect.ValueOf(s).Elem())
}

func declare[T any](d *decoder, key string, named map[string]*T, create func(name string) *T) ([]*T, error) {
	tables, ok := asTable(d.root[key])
	if !ok && d.root.has(key) {
		return nil, d.errorf(key, "must hold tables by name, such as [%s.water], not %s", key, describe(d.root[key]))
	}
	var list []*T
	for _, name := range d.keysOf(key, tables) {
		named[name] = create(name)
		list = append(list, named[name])
	}
	return list, nil
}

func define[T any](d *decoder, key string, named map[string]*T) error {
	tables, _ := asTable(d.root[key])
	for _, name := range d.keysOf(key, tables) {
		if err := d.table(keys.Join(key, name), tables[name], reflect.ValueOf(named[name]).Elem()); err != nil {
			return err
		}
	}
	return nil
}

// table fills the struct v from a TOML table.
func (d *decoder) table(path string, raw any, v reflect.Value) error {
	given, ok := asTable(raw)
	if !ok {
		return d.errorf(path, "must be a table of keys, not %s", describe(raw))
	}
	given, err := d.checkKeys(path, given, v.Type())
	if err != nil {
		return err
	}
	thing := v.Addr().Interface()
	if err := d.prepare(path, given, thing); err != nil {
		return err
	}
	for _, f := range d.layouts.of(v.Type()) {
		if !given.has(f.key) {
			continue
		}
		at, value := keys.Join(path, f.key), v.FieldByIndex(f.index)
		if err := d.value(at, f.key, given[f.key], value); err != nil {
			return err
		}
		if value.IsZero() && listed(schemas[v.Type()].notZero, f.key) {
			return d.errorf(at, "must not be zero")
		}
	}
	imply(thing, given.has)
	return d.finish(path, given, thing)
}

// checkKeys refuses unknown and missing keys, and returns a copy of the table
// without those that do not apply to its type.
func (d *decoder) checkKeys(path string, given table, t reflect.Type) (table, error) {
	rules := schemas[t]
	known := strings.Fields(rules.extra)
	for _, f := range d.layouts.of(t) {
		known = append(known, f.key)
	}
	present := d.keysOf(path, given)
	for _, key := range present {
		if !slices.Contains(known, key) {
			unknown := d.blame(keys.Join(path, key), keys.Unknown("key", key, known))
			unknown.Key = path
			return nil, unknown
		}
	}
	chosen, err := d.chooseVariant(path, given, rules)
	if err != nil {
		return nil, err
	}
	for key := range strings.FieldsSeq(rules.needs + " " + chosen.needs) {
		if !given.has(key) {
			return nil, d.errorf(path, "needs the key %s", key)
		}
	}
	applying := table{}
	for _, key := range present {
		switch {
		case rules.applies(key, chosen):
			applying[key] = given[key]
		case given.has(rules.selector):
			d.warnf(keys.Join(path, key), "is ignored when %s is %q", rules.selector, chosen.name)
		default:
			return nil, d.errorf(keys.Join(path, key), "does not apply to the default %s, %q; choose a %[1]s", rules.selector, chosen.name)
		}
	}
	return applying, nil
}

func (d *decoder) chooseVariant(path string, given table, rules schema) (variant, error) {
	name := rules.fallback
	switch at := keys.Join(path, rules.selector); {
	case rules.selector == "":
		return variant{}, nil
	case given.has(rules.selector):
		if err := d.value(at, rules.selector, given[rules.selector], reflect.ValueOf(&name).Elem()); err != nil {
			return variant{}, err
		}
	case name == "":
		return variant{}, d.errorf(path, "needs a %s: %s", rules.selector, strings.Join(rules.variantNames(), ", "))
	}
	chosen, found := rules.variant(name)
	if !found {
		return chosen, d.blame(keys.Join(path, rules.selector), keys.Unknown(rules.selector, name, rules.variantNames()))
	}
	return chosen, nil
}
