/* Written by coefficients.gp, which says what each polynomial approximates. Lowest terms first. */
#ifndef ANYCL_BUILTINS_MATH_COEFFICIENTS_H
#define ANYCL_BUILTINS_MATH_COEFFICIENTS_H

#define LN2_PART1 BY_PRECISION(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_PART2 BY_PRECISION(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_PART1 BY_PRECISION(0x1.344p-2f, 0x1.34413509f78p-2)
#define LOG10_2_PART2 BY_PRECISION(0x1.3509f6p-18f, 0x1.fef311f12b358p-46)
#define MINUS_LN2_PART1 BY_PRECISION(-0x1.62e6p-1f, -0x1.62e42fefa4p-1)
#define MINUS_LN2_PART2 BY_PRECISION(0x1.d0105cp-17f, 0x1.8432a1b0e2633p-43)
#define MINUS_LOG10_2_PART1 BY_PRECISION(-0x1.3442p-2f, -0x1.34413509f8p-2)
#define MINUS_LOG10_2_PART2 BY_PRECISION(0x1.95ec1p-19f, 0x1.80433b83b5329p-44)
#define LOG2_E_PART1 BY_PRECISION(0x1.715476p0f, 0x1.71547652b82fep0)
#define LOG2_E_PART2 BY_PRECISION(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)
#define LOG10_E_PART1 BY_PRECISION(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2)
#define LOG10_E_PART2 BY_PRECISION(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)
#define HALF_PI_PART1 BY_PRECISION(0x1.921fb6p0f, 0x1.921fb54442d18p0)
#define HALF_PI_PART2 BY_PRECISION(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
#define HALF_PI_PART3 BY_PRECISION(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define SHORT_HALF_PI_PART1 BY_PRECISION(0x1.921fb6p0f, 0x1.921fb544p0)
#define SHORT_HALF_PI_PART2 BY_PRECISION(-0x1.777a5cp-25f, 0x1.0b4611a6p-34)
#define SHORT_HALF_PI_PART3 BY_PRECISION(-0x1.ee59dap-50f, 0x1.3198a2ep-69)
#define SHORT_HALF_PI_PART4 BY_PRECISION(0x1.98a2ep-77f, 0x1.b839a252049c1p-104)
#define LOG2_3_HALVES_PART1 BY_PRECISION(0x1.2b8p-1f, 0x1.2b803473f78p-1)
#define LOG2_3_HALVES_PART2 BY_PRECISION(0x1.a39fbep-20f, 0x1.6879fa00b120ap-44)

/* Error 2^-28.2 */
static constant float exp_float[] = {0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558aap-5f, 0x1.123988p-7f, 0x1.6a5414p-10f};

/* Error 2^-57.9 */
static constant double exp_double[] = {
    0x1.71980d0d089e9p-3,  0x1.079fcdfa06a5bp-5,   0x1.33650a5eae483p-7,  0x1.974297dea079ap-10, -0x1.a8a00ad347562p-14,
    0x1.dec1fcbf8a2f4p-17, -0x1.17ae516afaef5p-23, 0x1.ad9bdb330024bp-26, 0x1.7f0831b3ce4aep4,   0x1.041e5cdab6b08p2};

/* Error 2^-26.1 */
static constant float expm1_float[] = {0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555718p-5f, 0x1.12279ep-7f, 0x1.6b7122p-10f};

/* Error 2^-61.5 */
static constant double expm1_double[] = {0x1p-1,
                                         0x1.5555555555559p-3,
                                         0x1.555555555554dp-5,
                                         0x1.111111110f654p-7,
                                         0x1.6c16c16c1ab05p-10,
                                         0x1.a01a01b003fe8p-13,
                                         0x1.a01a018e0b4p-16,
                                         0x1.71ddf80de5fe4p-19,
                                         0x1.27e5134470e06p-22,
                                         0x1.af5f2f47d0b99p-26,
                                         0x1.1f1a22d56b19cp-29};

/* Error 2^-27.9 */
static constant float exp2_float[] = {0x1.62e43p-1f,  0x1.ebfbd6p-3f,  0x1.c6af76p-5f,
                                      0x1.3b3208p-7f, 0x1.5f0b86p-10f, 0x1.3eb4ccp-13f};

/* Error 2^-57.4 */
static constant double exp2_double[] = {0x1.62e42fefa39efp-1,  0x1.6303dba02a92bp-4,   0x1.5f830b97f6ee2p-7,
                                        0x1.1c29da7a998e8p-9,  0x1.053388d24a7d4p-12,  -0x1.79cc8ad678597p-17,
                                        0x1.9940cfc8e9bf8p-21, -0x1.cbd3947f6513dp-29, 0x1.e9558cbf9b679p-32,
                                        0x1.8e4e45e36793bp5,   0x1.7697972740dd6p2};

/* Error 2^-28.1 */
static constant float exp10_float[] = {0x1.26bb1cp1f, 0x1.535246p1f,  0x1.046f9ap1f,
                                       0x1.2bddcep0f, 0x1.156bbep-1f, 0x1.a2cfa6p-3f};

/* Error 2^-57.3 */
static constant double exp10_double[] = {0x1.26bb1bbb55516p1,  0x1.ea3aab73abacdp-1,   0x1.919e89372e403p-2,
                                         0x1.0d7c1e6132d82p-2, 0x1.9a5aefb6dc497p-4,   -0x1.ebfe8d6e9c579p-7,
                                         0x1.6fb8a0449d7b6p-7, -0x1.1c57af6694d38p-11, 0x1.f74b15caa6944p-13,
                                         0x1.215c5aa15a571p2,  0x1.c5557b761a89p0};

/* Error 2^-23.5 */
static constant float native_exp2_float[] = {0x1.62e4bap-1f, 0x1.ebdb6ap-3f, 0x1.c91c0ep-5f, 0x1.277c3p-7f,
                                             0x1.e968bp-10f};

/* Error 2^-21.9 */
static constant float native_log2_float[] = {0x1.715474p0f, -0x1.71551cp-1f, 0x1.ec79a6p-2f, -0x1.70e98p-2f,
                                             0x1.25b8p-2f,  -0x1.fc73bep-3f, 0x1.e32884p-3f, -0x1.337642p-3f};

/* Error 2^-27.3 */
static constant float native_sin_float[] = {-0x1.55554cp-3f, 0x1.110edp-7f, -0x1.9f6d86p-13f, 0x1.5d857ap-19f};

/* Error 2^-23.9 */
static constant float native_cos_float[] = {-0x1.ffffccp-2f, 0x1.554f1cp-5f, -0x1.6b29b6p-10f, 0x1.8430ep-16f};

/* Error 2^-26.2 */
static constant float sinh_float[] = {0x1.5554bp-3f, 0x1.1227a4p-7f};

/* Error 2^-61.7 */
static constant double sinh_double[] = {0x1.5555555555559p-3, 0x1.111111110f64cp-7, 0x1.a01a01b008dd2p-13,
                                        0x1.71ddf7ff2196dp-19, 0x1.af5f4bae986a9p-26};

/* Error 2^-33.2 */
static constant float cosh_float[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d5156p-10f};

/* Error 2^-58.0 */
static constant double cosh_double[] = {0x1.000000000000cp-1, 0x1.555555554fdf9p-5, 0x1.6c16c1860b866p-10,
                                        0x1.a01995abac409p-16, 0x1.28b106ad102bcp-22};

/* Error 2^-25.0 */
static constant float log_float[] = {-0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004aep-2f, 0x1.98d2a4p-3f,
                                     -0x1.535a94p-3f, 0x1.318462p-3f, -0x1.251288p-3f, 0x1.65e5dp-4f};

/* Error 2^-59.5 */
static constant double log_ratio_double[] = {0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e18e3p-2,
                                             0x1.c71c5213dab25p-3, 0x1.74663d14d801ap-3, 0x1.39a1e355b6e9fp-3,
                                             0x1.2f03ff46884fbp-3};

/* Error 2^-35.7 */
static constant float log2_ratio_float[] = {0x1.ec709ep-1f, 0x1.2776e8p-1f, 0x1.a5cad6p-2f, 0x1.59029ap-2f};

/* Error 2^-62.4 */
static constant double log2_ratio_double[] = {0x1.ec709dc3a03ecp-1, 0x1.2776c50f01c1fp-1, 0x1.a61762805f642p-2,
                                              0x1.484b4041d9a56p-2, 0x1.0c8126510e788p-2, 0x1.d4c77a6c8a33ep-3};

/* Error 2^-27.4 */
static constant float sin_float[] = {-0x1.555542p-3f, 0x1.110524p-7f, -0x1.988e68p-13f};

/* Error 2^-58.0 */
static constant double sin_double[] = {-0x1.5555555555549p-3, 0x1.111111110f89ap-7,   -0x1.a01a019c13968p-13,
                                       0x1.71de357845373p-19, -0x1.ae5e65fc30f68p-26, 0x1.5d92c72c5f32ap-33};

/* Error 2^-32.4 */
static constant float cos_float[] = {-0x1p-1f, 0x1.555546p-5f, -0x1.6c09c8p-10f, 0x1.993ef6p-16f};

/* Error 2^-54.1 */
static constant double cos_double[] = {-0x1.fffffffffffa2p-2, 0x1.555555554f8c1p-5,   -0x1.6c16c164808ecp-10,
                                       0x1.a019f87ab819bp-16, -0x1.27df6820d0a36p-22, 0x1.1b94ceb4f9c68p-29};

/* Error 2^-25.2 */
static constant float tan_above_float[] = {0x1p0f, -0x1.8893e8p-4f};
static constant float tan_below_float[] = {0x1p0f, -0x1.b77a7ep-2f, 0x1.3ee2b6p-7f};

/* Error 2^-55.4 */
static constant double tan_above_double[] = {0x1p0, -0x1.06b9066657e6dp-3, 0x1.6fc3b7de8d112p-9,
                                             -0x1.f6279d00dd721p-18};
static constant double tan_below_double[] = {0x1p0, -0x1.d8b1d88881468p-2, 0x1.7e79c6a0a1136p-6,
                                             -0x1.b51e2ac463356p-13};

/* Error 2^-27.6 */
static constant float asin_float[] = {0x1.5555cap-3f, 0x1.33016cp-4f, 0x1.7489e4p-5f, 0x1.8bb868p-6f, 0x1.59c9acp-5f};

/* Error 2^-55.9 */
static constant double asin_double[] = {0x1.5555555555387p-3, 0x1.333333336f85dp-4,  0x1.6db6db41d63c6p-5,
                                        0x1.f1c72c6c6c247p-6, 0x1.6e89ef90ce7acp-6,  0x1.1c6c265420ef4p-6,
                                        0x1.c6f89a700dea9p-7, 0x1.8ee3e7654f479p-7,  0x1.aaba2bcf6ef3ep-8,
                                        0x1.40ad6eb923dep-6,  -0x1.0aede0b740edfp-6, 0x1.05cbfba953fb8p-5};

/* Error 2^-26.0 */
static constant float atan_float[] = {-0x1.5554e6p-2f, 0x1.997ae8p-3f, -0x1.231bbp-3f, 0x1.b56ac4p-4f,
                                      -0x1.3683bap-4f, 0x1.64d1d6p-5f, -0x1.0fb2ap-6f, 0x1.85f124p-9f};

/* Error 2^-57.7 */
static constant double atan_double[] = {
    -0x1.555555555552ap-2, 0x1.9999999995ae6p-3,  -0x1.2492492392236p-3, 0x1.c71c718420a3fp-4,   -0x1.745d11fa9f77bp-4,
    0x1.3b136a1038f38p-4,  -0x1.110e6d54d8443p-4, 0x1.e1bcf4a883cf1p-5,  -0x1.ae643f04e2de5p-5,  0x1.82ee7d123daa6p-5,
    -0x1.59d76acb80009p-5, 0x1.2c97005d0c6f2p-5,  -0x1.eb459ce609ca2p-6, 0x1.69d408cb9b5d4p-6,   -0x1.ca8f15e06650cp-7,
    0x1.dbf83cb2ccbdap-8,  -0x1.7e99a86ea5337p-9, 0x1.ba2a865f67c99p-11, -0x1.4493f13746506p-13, 0x1.c489335edcd3dp-17};

/* Error 2^-54.7 */
static constant double short_atan_double[] = {
    -0x1.2b93dcd962658p-2, 0x1.cbf9b909a1f4dp-4, -0x1.12d5d8f67ad37p-4, 0x1.16df0cc1e5713p-5, -0x1.50921ca9bb656p-9,
    -0x1.3d692893fb855p-5, 0x1.4772b06c5a495p-6, 0x1.5c9afa89818fcp-6,  0x1.1110e75fce9c2p-1, -0x1.7e8e967af3e7dp-1};

/* Error 2^-24.2 */
static constant float erf_float[] = {0x1.20dd76p0f,    0x1.45f2c8p-1f,   0x1.a5064ep-4f,
                                     -0x1.3a6cbap-6f,  -0x1.91269ap-14f, 0x1.a50be4p-10f,
                                     -0x1.3b3308p-11f, 0x1.c9d0fp-14f,   -0x1.17f142p-17f};

/* Error 2^-55.0 */
static constant double erf_above_double[] = {
    0x1.20dd750429b6dp0,   0x1.c24b74b2e11bep-3,  0x1.0e9d67871f18p-4,   0x1.c26f16fd72007p-8,  0x1.bfd4568793559p-11,
    0x1.dc1c8bc614f77p-15, 0x1.0512c85d1297cp-18, 0x1.6a8a5dd560686p-23, 0x1.cf38ff4570f93p-28, 0x1.78db31860edc6p-33,
    0x1.d5ce2a304a96bp-39, 0x1.936509a133aadp-46, 0x1.248cf51368414p-56};
static constant double erf_below_double[] = {0x1p0,
                                             0x1.0e6eb8498b2d2p-1,
                                             0x1.13b093b99ee37p-3,
                                             0x1.67ae3b215709bp-6,
                                             0x1.4f7d35a12b2fdp-9,
                                             0x1.d8fa69229b27ep-13,
                                             0x1.0344861d1a0a1p-16,
                                             0x1.bed89bf9be54ep-21,
                                             0x1.2cf4ca26960d4p-25,
                                             0x1.3423d92be55dbp-30,
                                             0x1.bf8692c8bd5dp-36,
                                             0x1.76e9ee0c2c52fp-42,
                                             0x1.010a95d9bd757p-50};

/* Error 2^-27.3 */
static constant float erfc_above_float[] = {0x1p0f, 0x1.3cc326p0f, 0x1.75f60ep-1f, 0x1.d42ba8p-3f, 0x1.0b74c8p-5f};
static constant float erfc_below_float[] = {0x1p0f,        0x1.2ed05p1f,   0x1.332d92p1f,
                                            0x1.52b5ecp0f, 0x1.9eeeb6p-2f, 0x1.da0c4ap-5f};

/* Error 2^-54.1 */
static constant double erfc_above_double[] = {0x1p0,
                                              0x1.1867ac11b3bap1,
                                              0x1.2fe2433daf5fdp1,
                                              0x1.a273bb7eb08bfp0,
                                              0x1.8f79e31615739p-1,
                                              0x1.110f48015b8e5p-2,
                                              0x1.0b40e29280463p-4,
                                              0x1.6a637a92b6996p-7,
                                              0x1.37389a071647p-10,
                                              0x1.05b1d57447d04p-14};
static constant double erfc_below_double[] = {0x1p0,
                                              0x1.a8d66693c8941p1,
                                              0x1.47a17cf5b22c8p2,
                                              0x1.3607bd2b36a48p2,
                                              0x1.8fdb1c63cdaf8p1,
                                              0x1.708f6166a92d9p0,
                                              0x1.edf71d380641ep-2,
                                              0x1.de0105748f2aap-4,
                                              0x1.421080d82767p-6,
                                              0x1.13d0013bdd913p-9,
                                              0x1.cfd77a8d20addp-14};

/* Error 2^-26.2 */
static constant float log_gamma_float[] = {0x1.b0ee6p-2f,   0x1.4a34cap-2f, -0x1.13e08cp-4f,  0x1.513818p-6f,
                                           -0x1.e2fffcp-8f, 0x1.78b74p-9f,  -0x1.55f2d2p-10f, 0x1.30aa7cp-11f};

/* Error 2^-57.5 */
static constant double log_gamma_double[] = {0x1.b0ee6072093cep-2,   0x1.4a34cc4a60fa7p-2,   -0x1.13e001a557544p-4,
                                             0x1.51322ac7d7b61p-6,   -0x1.e404fc21dd13dp-8,  0x1.7add6eaed1c2ep-9,
                                             -0x1.38ac5bfb34f7ap-10, 0x1.0b36af070e728p-11,  -0x1.d3fd6b4b3cdcp-13,
                                             0x1.a127ef90de1dcp-14,  -0x1.78d8e1a53178ap-15, 0x1.5804b1693af28p-16,
                                             -0x1.3d4e78e6004fep-17, 0x1.26654d2c77548p-18,  -0x1.08ee1abbf0aefp-19,
                                             0x1.eb5a07ff819eep-21,  -0x1.3835f562e9ed2p-21, 0x1.3027e21ff7a3cp-22};

/* Error 2^-30.7 */
static constant float stirling_float[] = {0x1.555552p-4f, -0x1.6bf6dcp-9f, 0x1.94badp-11f, -0x1.9b9aeep-12f};

/* Error 2^-58.9 */
static constant double stirling_double[] = {
    0x1.555555555554cp-4,   -0x1.6c16c16bdb847p-9, 0x1.a01a00bf343e4p-11, -0x1.38131cd455b3ap-11, 0x1.b9383ee8bacbp-11,
    -0x1.f4939bb83a601p-10, 0x1.951978ddd2c8dp-8,  -0x1.95e482b11114bp-6, 0x1.a596a6323d98bp-4,   -0x1.7e388144a7bfep-2,
    0x1.049c617183567p0,    -0x1.c63172a0ca456p0,  0x1.7341c7deb4208p0};

/* Error 2^-57.5 */
static constant double reciprocal_gamma_double[] = {
    0x1.2788cfc6fb619p-1,   -0x1.4fcf4026afa2ep-1,  -0x1.5815e8fa270cfp-5,  0x1.5512320b4400dp-3,
    -0x1.59af103c3234fp-5,  -0x1.3b4af2848ea03p-7,  0x1.d919c5268989dp-8,   -0x1.317112c898d63p-10,
    -0x1.c364fc14525dfp-13, 0x1.0c8a773364631p-13,  -0x1.51cf187d2b72bp-16, -0x1.4fa923d5e774ep-20,
    0x1.304af0499a8ap-20,   -0x1.b9f554e4329fbp-23, 0x1.4e015c01a91dp-28,   0x1.67a207d546668p-28};

/* 2 / pi in words of 64 bits, from its whole part on. */
static constant ulong two_over_pi_words[] = {0x0,
                                             0xa2f9836e4e441529,
                                             0xfc2757d1f534ddc0,
                                             0xdb6295993c439041,
                                             0xfe5163abdebbc561,
                                             0xb7246e3a424dd2e0,
                                             0x6492eea09d1921c,
                                             0xfe1deb1cb129a73e,
                                             0xe88235f52ebb4484,
                                             0xe99c7026b45f7e41,
                                             0x3991d639835339f4,
                                             0x9c845f8bbdf9283b,
                                             0x1ff897ffde05980f,
                                             0xef2f118b5a0a6d1f,
                                             0x6d367ecf27cb09b7,
                                             0x4f463f669e5fea2d,
                                             0x7527bac7ebe5f17b,
                                             0x3d0739f78a5292ea,
                                             0x6bfb5fb11f8d5d08,
                                             0x56033046fc7b6bab,
                                             0xf0cfbc209af4361d};

#endif
