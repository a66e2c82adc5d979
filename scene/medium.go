package scene

// MaxLobes is the most lobes that a medium may have.
const MaxLobes = 4

// Medium is what absorbs, scatters and emits light inside a solid or a volume.
type Medium struct {
	Name       string
	Absorption Color // per metre
	Emission   Color // source radiance: a metre emits extinction x Emission
	Priority   int   // where solids overlap the higher wins; on a tie, the later shape
	Lobes      []Lobe
}

// Scattering returns the sum of the lobes' coefficients, per metre.
func (m *Medium) Scattering() Color {
	var sum Color
	for _, lobe := range m.Lobes {
		sum = sum.Add(lobe.Scattering)
	}
	return sum
}

// Extinction returns absorption plus scattering, per metre.
func (m *Medium) Extinction() Color { return m.Absorption.Add(m.Scattering()) }

// Phase names a phase function.
type Phase string

// The phase functions, with the fields of [Lobe] that each reads.
const (
	Isotropic        Phase = "isotropic"
	Rayleigh         Phase = "rayleigh"
	HenyeyGreenstein Phase = "henyey-greenstein" // G
	Draine           Phase = "draine"            // G, Alpha
	JendersieDEon    Phase = "jendersie-deon"    // Diameter
	WaterMolecular   Phase = "water-molecular"   // Depolarization
	FournierForand   Phase = "fournier-forand"   // Backscatter
	Tabulated        Phase = "table"             // Table
)

// Lobe is one population of scatterers.
type Lobe struct {
	Name       string
	Scattering Color // per metre
	Phase      Phase // "": isotropic

	G              float64 // in (-1, 1); positive is forward
	Alpha          float64 // at least 0
	Diameter       float64 // of the droplets, in micrometres, up to 50
	Depolarization float64 // in [0, 1]; a file's default is 0.039
	Backscatter    float64 // the fraction scattered backward, in (0, 0.5); a file's default is 0.0183
	Table          []PhaseSample
}

// PhaseSample is a row of a tabulated phase function. Angles rise within
// [0, 180]; values have any scale, since each channel is normalised.
type PhaseSample struct {
	Angle float64 // from the forward direction
	Value Color
}
