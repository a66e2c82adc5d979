package scenefile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tyndall-render/tyndall/internal/keys"
	"github.com/tyndall-render/tyndall/scene"
)

// A struct of package scene is a table whose keys are its fields in snake case.
// This file holds the exceptions, which reading and writing share.

// schema is what a file's table adds to its struct.
type schema struct {
	renamed map[string]string // field to key; "" hides the field
	extra   string            // keys with no field of their own
	needs   string            // keys that must be given
	notZero string            // keys where Go reads zero as "the default", which a file says by leaving them out

	// The value of the selector key picks a variant. A key that any variant lists
	// applies only to those that list it.
	selector, fallback string
	variants           []variant
}

type variant struct{ name, needs, takes string }

const windKeys = "wind_speed wind_direction seed resolution"

var patternVariants = []variant{
	{"noise", "", "frequency"},
	{"tiles", "width", "frequency"},
	{"ring", "radius width", ""},
	{"ripples", "", "frequency radius speed"},
}

var gridFields = map[string]string{"Data": "", "Sequence": ""}

var schemas = map[reflect.Type]schema{
	reflect.TypeFor[scene.Scene]():    {extra: "version"},
	reflect.TypeFor[scene.Render]():   {notZero: "width height samples fps"},
	reflect.TypeFor[scene.Camera]():   {notZero: "up fov focal_length f_stop height focus_distance"},
	reflect.TypeFor[scene.Pose]():     {needs: "position look_at", notZero: "up"},
	reflect.TypeFor[scene.Material](): {renamed: map[string]string{"Name": ""}},
	reflect.TypeFor[scene.Texture]():  {renamed: map[string]string{"Image": "file"}, needs: "file"},
	reflect.TypeFor[scene.Model]():    {notZero: "scale"},
	reflect.TypeFor[scene.Volume]():   {notZero: "size scale steps light_steps"},
	reflect.TypeFor[scene.Glow]():     {renamed: gridFields, notZero: "temperature_scale"},
	reflect.TypeFor[scene.Sensor]():   {notZero: "direction up count"},
	reflect.TypeFor[scene.Probe]():    {notZero: "count"},
	reflect.TypeFor[scene.Sway]():     {needs: "period"},
	reflect.TypeFor[scene.Mask]():     {selector: "type", variants: patternVariants, needs: "material", notZero: "frequency threshold"},
	reflect.TypeFor[scene.Bump]():     {selector: "type", variants: patternVariants, needs: "height", notZero: "frequency"},
	reflect.TypeFor[scene.Medium](): {
		renamed: map[string]string{"Name": ""},
		extra:   "preset tabulated attenuation_color attenuation_distance",
	},
	reflect.TypeFor[scene.Lobe](): {
		extra: "file", needs: "scattering",
		selector: "phase", fallback: "isotropic",
		variants: []variant{
			{"isotropic", "", ""},
			{"rayleigh", "", ""},
			{"henyey-greenstein", "", "g"},
			{"draine", "", "g alpha"},
			{"jendersie-deon", "diameter", ""},
			{"water-molecular", "", "depolarization"},
			{"fournier-forand", "", "backscatter"},
			{"table", "", "file table"},
		},
	},
	reflect.TypeFor[scene.Shape](): {
		renamed: map[string]string{"Mesh": "file"}, notZero: "scale depth resolution tile",
		selector: "type",
		variants: []variant{
			{"box", "size", ""},
			{"sphere", "radius", ""},
			{"rectangle", "size", ""},
			{"mesh", "file", "smooth"},
			{"waves", "size", windKeys},
			{"ocean", "", windKeys + " tile level depth floor"},
		},
	},
	reflect.TypeFor[scene.Field](): {
		renamed: gridFields, notZero: "frequency softness octaves gain",
		selector: "type", fallback: "uniform",
		variants: []variant{
			{"uniform", "", ""},
			{"noise", "", "frequency seed envelope coverage softness octaves gain billow"},
			{"filaments", "", "frequency seed envelope"},
			{"tubes", "", "frequency seed envelope glow"},
			{"exponential", "scale_height", ""},
			{"profile", "points", ""},
			{"grid", "file", "grid"},
		},
	},
	reflect.TypeFor[scene.Light](): {
		notZero:  "direction up outer_angle",
		selector: "type",
		variants: []variant{
			{"sun", "direction irradiance", "angle"},
			{"point", "intensity", "direction radius range"},
			{"spot", "direction intensity", "radius range inner_angle outer_angle"},
			{"rectangle", "direction size radiance", ""},
		},
	},
}

func listed(list, key string) bool { return slices.Contains(strings.Fields(list), key) }

func (v variant) lists(key string) bool { return listed(v.needs, key) || listed(v.takes, key) }

func (s schema) variant(name string) (variant, bool) {
	i := slices.IndexFunc(s.variants, func(v variant) bool { return v.name == name })
	if i < 0 {
		return variant{}, false
	}
	return s.variants[i], true
}

func (s schema) variantNames() []string {
	var names []string
	for _, v := range s.variants {
		names = append(names, v.name)
	}
	return names
}

func (s schema) applies(key string, chosen variant) bool {
	return chosen.lists(key) || !slices.ContainsFunc(s.variants, func(v variant) bool { return v.lists(key) })
}

// field is a key and the index of the struct's field that holds its value.
type field struct {
	key   string
	index []int
}

// layouts caches the fields of struct types.
type layouts map[reflect.Type][]field

func (l layouts) of(t reflect.Type) []field {
	if _, known := l[t]; !known {
		for _, f := range reflect.VisibleFields(t) {
			key, renamed := schemas[t].renamed[f.Name]
			if !renamed {
				key = keys.Of(f.Name)
			}
			if key != "" && !f.Anonymous {
				l[t] = append(l[t], field{key, f.Index})
			}
		}
	}
	return l[t]
}

// blank returns a pointer to what an empty table under key stands for.
func blank(t reflect.Type, key string) reflect.Value {
	switch t {
	case reflect.TypeFor[scene.Material]():
		return reflect.ValueOf(scene.NewMaterial())
	case reflect.TypeFor[scene.Texture]():
		return reflect.ValueOf(&scene.Texture{SRGB: listed("base_color_texture emission_texture specular_color_texture", key)})
	}
	return reflect.New(t)
}

// imply sets the defaults that depend on other keys of the same table.
func imply(thing any, given func(key string) bool) {
	switch v := thing.(type) {
	case *scene.Environment:
		implyIf(v.Image != nil && !given("radiance"), &v.Radiance, scene.Gray(1))
	case *scene.Field:
		implyIf(v.Type == scene.FieldTubes && !given("glow"), &v.Glow, 1)
	case *scene.Lobe:
		implyIf(v.Phase == scene.WaterMolecular && !given("depolarization"), &v.Depolarization, 0.039)
		implyIf(v.Phase == scene.FournierForand && !given("backscatter"), &v.Backscatter, 0.0183)
	case *scene.Material:
		// A texture multiplies its factor, so a factor left out must not hide it.
		implyIf(v.EmissionTexture != nil && !given("emission"), &v.Emission, scene.Gray(1))
		implyIf(v.TransmissionTexture != nil && !given("transmission"), &v.Transmission, 1)
		implyIf(v.ClearcoatTexture != nil && !given("clearcoat"), &v.Clearcoat, 1)
		implyIf(v.ClearcoatRoughnessTexture != nil && !given("clearcoat_roughness"), &v.ClearcoatRoughness, 1)
		implyIf(v.Transmission > 0 && !given("roughness"), &v.Roughness, 0)
		implyIf(v.MetallicRoughnessTexture != nil && !given("roughness"), &v.Roughness, 1)
		implyIf(v.MetallicRoughnessTexture != nil && !given("metallic"), &v.Metallic, 1)
	}
}

func implyIf[T any](condition bool, field *T, value T) {
	if condition {
		*field = value
	}
}
