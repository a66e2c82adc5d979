package wgslgen

import (
	"go/types"
	"strconv"
	"strings"
)

// reserved holds WGSL's keywords and reserved words, and the predeclared names that a local must not hide.
var reserved = wordSet(`
	alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
	loop override requires return struct switch true var while

	NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast
	catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast
	consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit
	export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
	implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
	mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
	operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
	readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm
	static static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef
	typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
	writeonly yield

	array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler vec2 vec3 vec4

	abs acos all any asin atan atan2 bitcast ceil clamp cos countLeadingZeros countOneBits countTrailingZeros cross dot
	exp exp2 extractBits firstLeadingBit firstTrailingBit floor fma fract inverseSqrt ldexp length log log2 max min mix
	normalize pow reverseBits round select sign sin sqrt tan trunc unpack2x16float unpack2x16snorm unpack2x16unorm
	unpack4x8snorm unpack4x8unorm`)

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// legalName returns a WGSL identifier that is as like name as may be.
func legalName(name string) string {
	if strings.HasPrefix(name, "_") {
		return "unused" + name
	}
	if reserved[name] {
		return name + "_"
	}
	return name
}

// unusedName numbers wanted until it is not a key of taken.
func unusedName[V any](wanted string, taken map[string]V) string {
	name := legalName(wanted)
	stem := strings.TrimSuffix(name, "_")
	for number := 2; ; number++ {
		if _, used := taken[name]; !used {
			return name
		}
		name = stem + "_" + strconv.Itoa(number)
	}
}

// globalName returns package_Name, or package_Type_Name for a method.
func globalName(object types.Object) string {
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		return object.Pkg().Name() + "_" + typeLabel(function.Signature().Recv().Type()) + "_" + object.Name()
	}
	return object.Pkg().Name() + "_" + object.Name()
}

// typeLabel names a type, or the type that it points to, within other names.
func typeLabel(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return typeLabel(t.Elem())
	case *types.Slice:
		return typeLabel(t.Elem())
	case *types.Array:
		return typeLabel(t.Elem()) + "s"
	case *types.Named:
		return t.Obj().Name()
	case *types.Basic:
		return t.Name()
	}
	return "value"
}
