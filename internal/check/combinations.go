package check

func combinationChecks() []Check {
	return []Check{
		{"lamps on a face, behind glass", checkMountedLamps},
	}
}

// checkMountedLamps ends chains of refractions on a face, which their rays may or may not hit by rounding.
func checkMountedLamps(l *lab) {
	lit := func(ceiling float64) trial {
		return trial{Scene: stage(layer(solid(1.5, nil), 0.4, 0.6), bulb(v(0.7, 1, 0), 0), tile(lambert(0), v(0, ceiling, 0), 5),
			over(irradiance(v(0, 0, 0), up), 1, 1))}
	}
	l.compare("a point on a ceiling", lit(1), lit(2), fine)
}
