// Package integrator is the estimator. It is a volumetric path tracer with next-event estimation (NEE), which also
// connects through and off delta interfaces by manifold next-event estimation (MNEE). Paths from the lights find the
// caustics that those leave.
//
// A path is a struct. Each stage does a bounded amount of work on it and returns the stage that follows. Nothing here
// knows of threads, lanes or barriers: package schedule runs the stages, and schedule.Serial reads as the life of a
// path. docs/estimator.md places the estimator among the published methods, and lists the references.
//
// # Notation
//
// wo points from a vertex back along the path, and wi toward the light. f is the BSDF times |cos|, the phase function,
// or a sensor's response scaled to integrate to one. T is transmittance. A pdf's name gives its measure: pdfW is by
// solid angle, pdfA by area, pdfT by distance along a ray, and a pmf is discrete. An event is delta or non-delta by the
// lobe that was sampled, so a coated floor gives both kinds. A null event, such as a pass through a hole, a thin sheet
// or an index-matched boundary, is no vertex.
//
// # The measurement
//
// Radiance is carried as L/n^2, which refraction does not change, so no throughput holds a factor of the index.
// With W the integral of the sensor's response and n_s the index at the sensor, one sample of a reading is
//
//	I = W n_s^2 (sum of the contributions C of equations 5, 7 and 11).                            (1)
//
// # Throughput
//
// One channel, the hero, is picked uniformly and draws the whole path. With F_c the integrand so far in channel c, and
// p_c the pdf of the path had c been the hero, the balance heuristic over the channels (Wilkie et al. 2014; Miller,
// Georgiev and Jarosz 2019) gives
//
//	beta_c = F_c / mean(p),    rU_c = p_c / mean(p).                                              (2)
//
// Unlike pbrt's, this beta is already divided by the mean of rU, and there is no r_l. Any event that multiplies the
// integrand by g and the pdf by q, channel by channel, is the update
//
//	m = mean(rU q),    beta <- beta g / m,    rU <- rU q / m.                                     (3)
//
// A free flight that ends in a scattering has g = T sigma_s, and q is the pdfT of its collision. Package medium applies
// that, with null collisions where the medium is heterogeneous. A sampled direction has g = f and q = pdfW. Russian
// roulette with a survival probability P is
//
//	beta <- beta / P.                                                                             (4)
//
// # Next-event estimation
//
// A vertex x with a non-delta lobe samples one distant light, one finite light and one point of the emissive volumes.
// The sample y has the pdf p_y, which includes the pmf of its light: by area, or by solid angle if the light is
// distant. x is joined to y by a straight shadow ray, and by each root that MNEE returns. Each connection contributes
//
//	C = beta f(wi) T Le(y) cos_y w_nee / (J p_y P_root P_nee P_shadow n_y^2).                     (5)
//
// MNEE has two solvers. SolveSingle finds all the roots of one refraction or reflection (Walter et al. 2009), and
// SolveChain finds one root of two to four refractions (after Hanika et al. 2015). Neither seeks a wide light.
//
// Le includes a spot's cone and a light's range. T includes the Fresnel factors of the specular vertices. P_root is the
// probability that the solver returned this root, halved at a vertex that transmits, where it searches one side.
// P_nee and P_shadow are those of the roulette on the vertex's NEE, deep in a solid, and on a faint connection.
// cos_y is 1 for a distant light or a point.
//
// J is the Jacobian from the direction at x to the light,
//
//	J = cos_y dA_y / dw_x,  or dw_y / dw_x for a distant light.                                   (6)
//
// A straight connection has J = |y - x|^2, or 1.
//
// Let B(y) be the sum of 1 / (J P_root) over the roots that SolveSingle returns, and call y bright if B(y) is above a
// threshold. If y is a bright point of a sun, more points of that sun are tried. Of the m bright ones, y among them,
// one is kept in proportion to its B, and
//
//	P_root <- P_root m B(y_kept) / (sum of B over the bright points).                             (6a)
//
// Given that they are bright, all m have the same distribution, so their mean has the expectation that y's had.
//
// # Exit rays
//
// A scattering in a dense solid does not seek a wide lamp by MNEE. It draws a direction evenly from a cone of the solid
// angle O about the lamp, and refracts it into the solid at a plane that stands for the boundary. With eta the lamp's
// index over the solid's, and the cosines those of that plane on its two sides, the direction has
//
//	pdfW_exit = cos_inside / (eta^2 cos_outside O).                                               (X1)
//
// The shadow ray follows it through up to four refractions. If it then hits the lamp, it contributes beta f T Le w /
// (pmf pdfW_exit P_exit n_y^2), where w is the power heuristic between pmf pdfW_exit and the phase function's pdfW, and
// P_exit is that of a roulette. An emitter hit takes 1 - w. A wrong plane therefore loses no light.
//
// # Emitter hits
//
// A path that hits a light contributes
//
//	C = beta Le(y) w_hit / n_y^2.                                                                 (7)
//
// Let x be the vertex of its last non-delta event. NEE at x would have drawn the same path with the pdf p_y J / cos_y
// by solid angle. The two are weighted by the power heuristic (Veach and Guibas 1995):
//
//	w_nee = a^2 / (a^2 + b^2),    w_hit = 1 - w_nee,    a = p_y J,    b = pdfW(wi) cos_y.         (8)
//
// pdfW is the mean over the channels of the BSDF's or phase function's own pdf. Roulette, P_root and the sun lobe stay
// out of a and b, so that both sides can compute the same weights. w_hit is 1 if NEE could not have made the path, and
// w_nee is 1 if the light is a delta light. NEE never samples a uniform sky. mis.go holds both sides of every weight.
//
// # Equiangular sampling
//
// On some rays, NEE is also done from an extra medium vertex, from which the path does not go on. Toward a finite light
// that lies at the height D above the ray's point t_0, its distance is drawn with (Kulla and Fajardo 2012)
//
//	pdfT(t) = D / ((theta_b - theta_a) (D^2 + (t - t_0)^2)).                                      (9)
//
// D is softened by the light's radius. Toward a distant light the distance is drawn from the exponential distribution
// cut to the ray. The light is picked for the whole ray, with pmf_ray, which is positive wherever the light shines on
// it. Where paths are timed, half of the distances are drawn evenly from the part of the ray that can reach a bin.
// Equation 5 goes on to divide by the pmf at the point, so the vertex has the throughput
//
//	beta T(0, t) sigma_s w_eq pmf_point / (pmf_ray pdfT(t)),                                      (10)
//
// where w_eq is the power heuristic between pdfT and an estimate of the free flight's pdf. The flight's own scattering
// takes the factor 1 - w_eq in equation 5, which SampleLight puts into the sample's Le along with 1 / p_y.
//
// Among many lamps in a thin medium every ray has the extra vertex, and w_eq is 1. Its distance then leans toward
// forward scattering. With r the distance to the lamp, psi the scattering angle, x = cot(psi / 2), and k = (1 + g) /
// (1 - g) for a phase function with the mean cosine g,
//
//	pdfT(t) = k x / ((x + k)^2 r M),    M = x_a / (x_a + k) - x_b / (x_b + k).                    (9a)
//
// pmf_ray follows the lamp's intensity times M / D, which estimates what it scatters along the whole ray.
//
// A lamp may shine on a part of the ray only. Then m stratified distances are drawn, and one is kept in proportion to
// the intensity w that the lamp sends toward it. Equation 10 takes the further factor sum(w) / (m w), but w_eq keeps
// the plain pdfT on both sides.
//
// # Emissive volumes
//
// A flight collects the emission that it passes. NEE samples a point y with the pdf p_y by volume. Let d be the
// distance from x, and k the volume's pmf over its cross-section. k d^2 stands in for NEE's pdfW, in a balance
// heuristic:
//
//	C_flight = integral of beta Le / (1 + r) dt / n^2,    w_nee = r / (1 + r),    r = k d^2 / pdfW(wi).  (11)
//
// r is 0 on a camera's ray, and after a delta event unless equation 13 applies.
//
// # The sun lobe
//
// Under a sharply peaked phase function, some directions are drawn about the sun (Buras and Mayer 2011). The path's
// pdf is an even mixture of a strategy that never does so and one that does so with the probability g at each vertex.
// With s the posterior probability of the second, given the path so far, equation 3 takes
//
//	q = (1 - s g) pdfW + s g pdfW_sun,    s <- s ((1 - g) pdfW + g pdfW_sun) / q.                 (12)
//
// A delta or null event has only the first term of q, so beta takes 1 / (1 - s g) there, and s is left as it is.
// Any s gives the same mean. A job with bands keeps it from falling far.
// Where there is no distant light, the lobe turns toward the point or spot of the last straight connection.
//
// # Guiding
//
// In a guided job, a sample is a trunk and its branches, and equation 12 is not used. The trunk draws every direction
// from the vertex's own pdfW. At each vertex it also sends n_k branches, on average, by the lobe k with the pdf pdfW_k.
// A branch sends none, but draws from that lobe with the probability d n_k, where d = 1 / max(1 + N, 2 N) and N is the
// sum of the n_k. Let s be the trunk's part of the expected number of rays on the path so far, in each channel. It is
// 1 at the sensor. With l = sum of n_k pdfW_k, the trunk and the branches alike take equation 3 with
//
//	q = s (pdfW + l) + (1 - s) ((1 - d N) pdfW + d l),    s <- s pdfW / q.                        (G1)
//
// beta is then the integrand over the density of all the sample's rays. That is the balance heuristic over every vertex
// at which the path could have left the trunk, so it is unbiased for any rates that depend on the path alone. A delta
// or null event has l = 0. The rates follow the light L_k that the pilot expects from each lobe:
//
//	n_k = beta f(w_k) L_k sqrt(c / c_branch) / I.                                                 (G2)
//
// w_k is the lobe's axis, I the expected sample, c the work of a sample and c_branch that of a branch. N is at most 4.
// In the same way, with L_nee the root mean square of a connection and L(wi) the radiance along the new ray,
//
//	P_nee = beta L_nee sqrt(c / c_nee) / I,    P = beta L(wi) sqrt(c / c_onward) / I.             (G3)
//
// Each of the three has a constant factor, and the probabilities are held between beta times a floor and 1. Roulette
// leaves the part P of the rays. It ends branches first, and the trunk only where P is less than the mean of s. With
// P_t and P_b their survivals, it is equation 3 with g = 1, q = s P_t + (1 - s) P_b and s <- s P_t / q.
//
// # Rates
//
// A pilot sorts connections into classes, and learns two constants of each: k, and a floor l. With e an estimate of
// what a connection brings for a beta of 1, and g the gain of the phase function toward the light, it is made with
//
//	P_way = min(1, beta max(k e, l g)),                                                           (R1)
//
// by which equation 5 is divided. The straight ray and the solvers are two ways, each with its own P_way. So is the
// whole extra vertex of equation 10, whose w_eq does not change. For the strongest sun, e is read from a grid.
//
// A ray through thin, even fog is marched through that grid, at points t_j that lie a step s apart from a random start.
// Each has the rate n_j = beta T(t_j) sigma_s s max(k e, l g). At most one of them becomes an extra vertex, with the
// probability P_j, which is n_j unless those sum to over 1. Its throughput is
//
//	beta T(0, t_j) sigma_s s / P_j.                                                               (R2)
//
// It alone samples the sun on that part of the ray: other vertices there leave the sun out.
//
// An unguided path may be split at its first non-delta vertex. With L the light that it has found by then, and a, b and
// c learned constants, it goes on n times, where n is the least of 1, 2 and 4 for which
//
//	n (L + b beta + c) >= a beta,                                                                 (R3)
//
// or else 4. Each later contribution is divided by n.
//
// # Light paths
//
// A lobe is sharp if its roughness is below table.MaxSharpRoughness. An event is specular if its lobe is delta or
// sharp. Where sharp and other lobes overlap, a direction counts as sharp with the probability of their share of f.
// Now let x be the non-specular vertex nearest the light. The chain of a path is the specular events between x and the
// light. Path space is partitioned: light paths take a path with the weight
//
//	w_light = 1 if the chain is not empty, the light is small from x, and MNEE has no such root,  (13)
//
// and else 0. For an emissive volume it is w_nee of equation 11, with the chain's length for d and a fixed pdfW.
// A sensor's path takes 1 - w_light, provided that a light path could reach the sensor as it has. partition.go holds
// both sides. Where light paths do cover a vertex, SolveChain keeps to panes, tanks and the ports of lamps.
// A beam is neither sampled nor hit, so w_light is 1 for all of its paths, even with an empty chain.
// If a path from a delta light has no non-specular vertex, its sharp vertex nearest the light is taken for x.
//
// A light path carries power. Its first ray stands for a point t of an emitter's square, whose pdf the host has
// learned:
//
//	Phi = Le(y) cos_y |d(ray) / dt| / (p_y pdf(t)).                                               (14)
//
// It then follows equations 3 and 4, with the adjoint of each BSDF (Veach 1997). From x on, each vertex is joined to a
// point on the lens or on one sensor, which has the importance We and the pdf p_s. So is one equiangular vertex on each
// ray in a medium. With f' the non-specular lobes' f / |cos_i|, and the cosines those of the geometric normal:
//
//	C = Phi beta w_light f' |cos_o| (n_s / n_i)^2 T We / (d^2 p_s).                               (15)
//
// A sensor that has an area is also hit, which takes the light that arrives by a specular event or from close by.
// All of that is unbiased. What no straight ray can reach is merged (Hachisuka et al. 2008). The host traces paths
// from the targets, and each leaves a receiver at its first non-specular vertex, with its throughput beta_r W n_s^2.
// A light path that lands within the radius r of one, or whose ray passes within r of one in a medium, contributes
//
//	C = beta_r W n_s^2 Phi beta w_light f' T / (pi r^2 n_i^2),                                    (16)
//
// where T is along that ray, and in a medium f' is the phase function (Jarosz et al. 2011). A sensor with no area is a
// receiver itself. r shrinks from chunk to chunk (Knaus and Zwicker 2011). The sum of C over the light paths of a
// sample, divided by their number, is added to equation 1.
//
// # Tallies
//
// A tally path is a light path from any light, which connects to nothing. A flight of the length l within the box of a
// tally is scored at n stratified points t_j. A bin of the volume V gets, for each point that it holds,
//
//	C = Phi beta(t_j) l / (n V),  times sigma_a for absorbed power.                               (17)
//
// That is the track-length estimator, at a cost that does not depend on the bins. A plane's bin of the area A gets
// Phi beta / A from each flight that crosses it. A medium's or a shape's total gets what the path loses in a flight
// through it or in a scattering off it,
//
//	C = Phi (beta_before - beta_after).                                                           (18)
//
// Where media overlap, each volume has equation 17 over the flight instead, and the solid's medium has the rest.
//
// # Spectra
//
// In a spectral job the three channels are three bins of wavelength, a third of their cdf apart. Each has the pmf P of
// its bin. Le is a light's power in the bin, and with the observer's response R a contribution adds the colour
//
//	sum over the channels of C_c R(bin_c) / (3 P(bin_c)).                                         (19)
//
// A band has R = 1 in its own bins. No other channel could have sampled a path that an index of refraction has bent at
// the hero's wavelength. So a dispersive surface is equation 3 with g = q = (1, 0, 0):
//
//	beta <- (3 beta_hero / rU_hero, 0, 0),    rU <- (3, 0, 0).                                    (20)
//
// In a medium that shifts wavelengths, a flight weights a collision by a coefficient S in place of sigma_s. The vertex
// then picks a process with the pmf P_k, and each channel of a shift picks a new bin with the pmf P_j. With K the power
// that goes between the two bins in a metre, or sigma_s if the scattering is elastic,
//
//	beta <- beta K / (S P_k P_j).                                                                 (21)
//
// Neither pmf depends on which channel is the hero, so rU is unchanged. R is always that of the bin at the sensor.
//
// # Biases
//
// Merging is consistent, not unbiased. In a spectral job it also averages beta_r over each group of bins.
// A path ends after maxEvents rays, and a sample that is not finite counts as 0:
// both are counted. After flatAfter delta events in a row, a path uses geometric normals.
package integrator
