// Draws the lightmap and the probe that threejs_test.go serves, and prints both pictures as linear RGB from the top.
import { visit } from "../../.ci/browser.mjs";

await visit(process.argv[2], async (page) => {
  console.log(JSON.stringify(await page.evaluate(async (side) => {
    const three = await import("three");
    const { loadLightmapped, loadProbeGrids } = await import("/example/bakes.js");
    const renderer = new three.WebGLRenderer();
    const fine = 4; // samples along a pixel's side

    const draw = (camera, position, target, ...things) => {
      camera.position.set(...position);
      camera.lookAt(...target);
      const size = side * fine;
      const film = new three.WebGLRenderTarget(size, size, { type: three.FloatType });
      renderer.setRenderTarget(film);
      renderer.render(new three.Scene().add(...things), camera);
      const samples = new Float32Array(4 * size * size);
      renderer.readRenderTargetPixels(film, 0, 0, size, size, samples);
      const pixels = new Array(3 * side * side).fill(0);
      for (let i = 0; i < size * size; i++) {
        const pixel = (side - 1 - Math.floor(i / size / fine)) * side + Math.floor((i % size) / fine);
        for (const c of [0, 1, 2]) pixels[3 * pixel + c] += samples[4 * i + c] / fine ** 2;
      }
      return pixels;
    };

    const [grid] = await loadProbeGrids("/baked/room.json");
    const ball = new three.Mesh(new three.SphereGeometry(0.005, 96, 48), new three.MeshLambertMaterial());
    ball.position.set(0.4, 0.5, -0.3);
    return {
      lightmap: draw(new three.PerspectiveCamera(40), [1, 1.6, 2], [0, 0.1, -0.3], await loadLightmapped("/baked/room")),
      probe: draw(new three.OrthographicCamera(-0.0035, 0.0035, 0.0035, -0.0035), [1.4, 1.5, 1.7], ball.position.toArray(), ball, grid),
    };
  }, Number(process.argv[3]))));
});
