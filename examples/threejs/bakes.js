// Loads Tyndall's bakes into three.js r188. Both are in its units already, so every intensity stays at 1.
import { Data3DTexture, DataUtils, HalfFloatType, LinearFilter, MeshLambertMaterial } from "three";
import { LightProbeGridWebGL } from "three/addons/lighting/LightProbeGridWebGL.js";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * Returns the meshes of `tyndall bake lightmap SCENE -o NAME.exr`, lit by that lightmap.
 * @param {string} name
 * @returns {Promise<import("three").Group>}
 */
export async function loadLightmapped(name) {
  const [model, lightMap] = await Promise.all([new GLTFLoader().loadAsync(`${name}.mesh.glb`), new EXRLoader().loadAsync(`${name}.exr`)]);
  lightMap.channel = 1;
  lightMap.flipY = true; // EXRLoader puts the last row at v = 0, and glTF the first
  model.scene.traverse((node) => {
    if (node.isMesh) node.material = new MeshLambertMaterial({ color: node.material.color, lightMap });
  });
  return model.scene;
}

/**
 * Returns a grid to add to the scene for each lattice of `tyndall bake probes`.
 * @param {string} url
 * @param {number} reach the metres that a lattice spans along an axis with one probe
 * @returns {Promise<LightProbeGridWebGL[]>}
 */
export async function loadProbeGrids(url, reach = 100) {
  /** @type {{lattices: {position: number[], size: number[], count: number[], first: number}[], probes: {sh: number[][]}[]}} */
  const { lattices, probes } = await (await fetch(url)).json();
  return lattices.map(({ position, size, count, first }) => {
    // A grid's probes lie at the centres of its cells, where a lattice's size runs from probe to probe.
    const grid = new LightProbeGridWebGL(...count.map((n, axis) => (n > 1 ? (size[axis] * n) / (n - 1) : reach)), ...count);
    grid.position.fromArray(position);
    grid.updateBoundingBox();
    grid.texture = atlasOf(probes.slice(first), count);
    return grid;
  });
}

/**
 * A probe's 27 numbers go four at a time into seven blocks along Z, each with its first and last slice repeated.
 * @param {{sh: number[][]}[]} probes
 * @param {number[]} count
 */
function atlasOf(probes, [nx, ny, nz]) {
  const depth = 7 * (nz + 2);
  const values = new Uint16Array(4 * nx * ny * depth).map((_, i) => {
    const [slice, place] = [Math.floor(i / (4 * nx * ny)), Math.floor(i / 4) % (nx * ny)];
    const z = Math.min(Math.max((slice % (nz + 2)) - 1, 0), nz - 1);
    const k = 4 * Math.floor(slice / (nz + 2)) + (i % 4);
    return k < 27 ? DataUtils.toHalfFloat(probes[z * nx * ny + place].sh[Math.floor(k / 3)][k % 3]) : 0;
  });
  const texture = new Data3DTexture(values, nx, ny, depth);
  return Object.assign(texture, { type: HalfFloatType, minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
}
