package optics

type rgb = [3]float64

// dilutedLiquids are from Narasimhan et al. (2006), who diluted each until light
// scattered only once. Their ocean sample is left out: it absorbs hundreds of
// times more than sea water does.
var dilutedLiquids = []measurement{
	{"lowfat-milk", "Lowfat Milk", 1.33, rgb{13.1157, 15.4445, 17.9572}, rgb{0.00287, 0.00575, 0.0115}, rgb{0.932, 0.902, 0.859}},
	{"reduced-milk", "Reduced Milk", 1.33, rgb{13.7335, 15.6003, 17.8007}, rgb{0.00256, 0.00511, 0.01278}, rgb{0.819, 0.797, 0.746}},
	{"milk", "Regular Milk", 1.33, rgb{18.2052, 20.3826, 22.3698}, rgb{0.00153, 0.0046, 0.01993}, rgb{0.75, 0.714, 0.681}},
	{"espresso", "Espresso", 1.33, rgb{7.78262, 8.1305, 8.53875}, rgb{4.79838, 6.57512, 8.84925}, rgb{0.907, 0.896, 0.88}},
	{"mint-mocha-coffee", "Mint Mocha Coffee", 1.33, rgb{3.51133, 4.14383, 5.59667}, rgb{3.772, 5.82283, 7.82}, rgb{0.91, 0.907, 0.914}},
	{"lowfat-soy-milk", "Lowfat Soy Milk", 1.33, rgb{2.03838, 2.32875, 3.90281}, rgb{0.00144, 0.00719, 0.03594}, rgb{0.85, 0.853, 0.842}},
	{"soy-milk", "Regular Soy Milk", 1.33, rgb{4.66325, 5.20183, 8.74575}, rgb{0.00192, 0.00958, 0.06517}, rgb{0.873, 0.858, 0.832}},
	{"lowfat-chocolate-milk", "Lowfat Chocolate Milk", 1.33, rgb{9.8371, 11.4954, 13.1629}, rgb{0.0115, 0.0368, 0.1564}, rgb{0.934, 0.927, 0.916}},
	{"chocolate-milk", "Regular Chocolate Milk", 1.33, rgb{10.5685, 13.1416, 15.2202}, rgb{0.01006, 0.04313, 0.14375}, rgb{0.862, 0.838, 0.806}},
	{"coke", "Coke", 1.33, rgb{0.00254, 0.00299, 0}, rgb{0.10014, 0.16503, 0.2468}, rgb{0.965, 0.972, 0}},
	{"pepsi", "Pepsi", 1.33, rgb{0.00083, 0.00203, 0}, rgb{0.09164, 0.14158, 0.20729}, rgb{0.926, 0.979, 0}},
	{"sprite", "Sprite", 1.33, rgb{0.00011, 0.00014, 0.00014}, rgb{0.00189, 0.00183, 0.002}, rgb{0.943, 0.953, 0.952}},
	{"gatorade", "Gatorade", 1.33, rgb{0.03668, 0.04488, 0.05742}, rgb{0.02479, 0.01929, 0.00888}, rgb{0.933, 0.933, 0.935}},
	{"chardonnay", "Chardonnay", 1.33, rgb{0.00021, 0.00033, 0.00048}, rgb{0.01078, 0.01186, 0.024}, rgb{0.914, 0.958, 0.975}},
	{"white-zinfandel", "White Zinfandel", 1.33, rgb{0.00022, 0.00033, 0.00046}, rgb{0.01207, 0.01618, 0.01984}, rgb{0.919, 0.943, 0.972}},
	{"merlot", "Merlot", 1.33, rgb{0.00081, 0, 0}, rgb{0.11632, 0.25191, 0.29434}, rgb{0.974, 0, 0}},
	{"budweiser-beer", "Budweiser Beer", 1.33, rgb{0.00029, 0.00055, 0.00059}, rgb{0.01149, 0.02491, 0.05779}, rgb{0.917, 0.956, 0.982}},
	{"coors-light-beer", "Coors Light Beer", 1.33, rgb{0.00062, 0.00127, 0}, rgb{0.00616, 0.01398, 0.03498}, rgb{0.918, 0.966, 0}},
	{"clorox", "Clorox", 1.33, rgb{0.02731, 0.03302, 0.03695}, rgb{0.00335, 0.01489, 0.0263}, rgb{0.912, 0.905, 0.892}},
	{"apple-juice", "Apple Juice", 1.33, rgb{0.00257, 0.00311, 0.00413}, rgb{0.01296, 0.02374, 0.05218}, rgb{0.947, 0.949, 0.945}},
	{"cranberry-juice", "Cranberry Juice", 1.33, rgb{0.00196, 0.00238, 0.00301}, rgb{0.03944, 0.09422, 0.12426}, rgb{0.947, 0.951, 0.974}},
	{"grape-juice", "Grape Juice", 1.33, rgb{0.00138, 0, 0}, rgb{0.10404, 0.23958, 0.29325}, rgb{0.961, 0, 0}},
	{"ruby-grapefruit-juice", "Ruby Grapefruit Juice", 1.33, rgb{0.15496, 0.15391, 0.15995}, rgb{0.08587, 0.18314, 0.25262}, rgb{0.929, 0.929, 0.931}},
	{"white-grapefruit-juice", "White Grapefruit Juice", 1.33, rgb{0.50499, 0.52742, 0.75282}, rgb{0.0138, 0.01883, 0.05678}, rgb{0.548, 0.545, 0.565}},
	{"shampoo", "Shampoo", 1.33, rgb{0.00797, 0.00874, 0.01127}, rgb{0.01411, 0.04569, 0.06172}, rgb{0.91, 0.905, 0.92}},
	{"strawberry-shampoo", "Strawberry Shampoo", 1.33, rgb{0.00215, 0.00245, 0.00253}, rgb{0.01449, 0.05796, 0.07582}, rgb{0.927, 0.935, 0.994}},
	{"head-shoulders-shampoo", "Head & Shoulders Shampoo", 1.33, rgb{0.26747, 0.27696, 0.29574}, rgb{0.08462, 0.15688, 0.20365}, rgb{0.911, 0.896, 0.884}},
	{"lemon-tea-powder", "Lemon Tea Powder", 1.33, rgb{0.74489, 0.83823, 1.00158}, rgb{2.42881, 4.57573, 7.2127}, rgb{0.946, 0.946, 0.949}},
	{"orange-juice-powder", "Orange Juice Powder", 1.33, rgb{0.00193, 0.00213, 0.00226}, rgb{0.00145, 0.00344, 0.00786}, rgb{0.919, 0.918, 0.922}},
	{"pink-lemonade-powder", "Pink Lemonade Powder", 1.33, rgb{0.00123, 0.00133, 0.00131}, rgb{0.00116, 0.00237, 0.0032}, rgb{0.902, 0.902, 0.904}},
	{"cappuccino-powder", "Cappuccino Powder", 1.33, rgb{12.2094, 16.4659, 29.2727}, rgb{35.8441, 49.547, 61.0844}, rgb{0.849, 0.843, 0.926}},
	{"salt-powder", "Salt Powder", 1.33, rgb{0.13805, 0.15677, 0.17865}, rgb{0.28415, 0.3257, 0.34148}, rgb{0.802, 0.793, 0.821}},
	{"sugar-powder", "Sugar Powder", 1.33, rgb{0.00282, 0.00315, 0.00393}, rgb{0.01264, 0.03105, 0.05012}, rgb{0.921, 0.919, 0.931}},
	{"suisse-mocha-powder", "Suisse Mocha Powder", 1.33, rgb{30.0848, 33.4452, 38.7191}, rgb{17.502, 27.0044, 35.4334}, rgb{0.907, 0.894, 0.888}},
}

// translucentMaterials are from Jensen et al. (2001). Their scattering is the
// reduced coefficient, which goes with g = 0.
var translucentMaterials = []measurement{
	{"apple", "Apple", 1.3, rgb{2.29, 2.39, 1.97}, rgb{0.003, 0.0034, 0.046}, rgb{}},
	{"chicken-1", "Chicken 1", 1.3, rgb{0.15, 0.21, 0.38}, rgb{0.015, 0.077, 0.19}, rgb{}},
	{"chicken-2", "Chicken 2", 1.3, rgb{0.19, 0.25, 0.32}, rgb{0.018, 0.088, 0.2}, rgb{}},
	{"cream", "Cream", 1.3, rgb{7.38, 5.47, 3.15}, rgb{0.0002, 0.0028, 0.0163}, rgb{}},
	{"ketchup", "Ketchup", 1.3, rgb{0.18, 0.07, 0.03}, rgb{0.061, 0.97, 1.45}, rgb{}},
	{"marble", "Marble", 1.5, rgb{2.19, 2.62, 3}, rgb{0.0021, 0.0041, 0.0071}, rgb{}},
	{"potato", "Potato", 1.3, rgb{0.68, 0.7, 0.55}, rgb{0.0024, 0.009, 0.12}, rgb{}},
	{"skim-milk", "Skim milk", 1.3, rgb{0.7, 1.22, 1.9}, rgb{0.0014, 0.0025, 0.0142}, rgb{}},
	{"skin-1", "Skin 1", 1.3, rgb{0.74, 0.88, 1.01}, rgb{0.032, 0.17, 0.48}, rgb{}},
	{"skin-2", "Skin 2", 1.3, rgb{1.09, 1.59, 1.79}, rgb{0.013, 0.07, 0.145}, rgb{}},
	{"spectralon", "Spectralon", 1.3, rgb{11.6, 20.4, 14.9}, rgb{0, 0, 0}, rgb{}},
	{"whole-milk", "Whole milk", 1.3, rgb{2.55, 3.21, 3.77}, rgb{0.0011, 0.0024, 0.014}, rgb{}},
}
