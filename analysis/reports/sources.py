"""The works that reports cite."""

BEZDEK = "Bezdek, J. C. (1981). Pattern Recognition with Fuzzy Objective Function Algorithms. Plenum."
CSUTORA_BUCKLEY = (
    "Csutora, R., & Buckley, J. J. (2001). Fuzzy hierarchical analysis: the Lambda-Max method. "
    "Fuzzy Sets and Systems, 120(2), 181–195."
)
HARKER = (
    "Harker, P. T. (1987). Alternative modes of questioning in the analytic hierarchy process. "
    "Mathematical Modelling, 9(3–5), 353–360."
)
ROUSSEEUW = (
    "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and validation of "
    "cluster analysis. Journal of Computational and Applied Mathematics, 20, 53–65."
)
SAATY = {
    "saaty-1980": "Saaty, T. L. (1980). The Analytic Hierarchy Process. McGraw-Hill.",
    "saaty-2008": (
        "Saaty, T. L. (2008). Relative measurement and its generalization in decision making: why "
        "pairwise comparisons are central in mathematics for the measurement of intangible factors. "
        "The analytic hierarchy/network process. RACSAM, 102(2), 251–318."
    ),
}
YU = (
    "Yu, J., Cheng, Q., & Huang, H. (2004). Analysis of the weighting exponent in the FCM. "
    "IEEE Transactions on Systems, Man, and Cybernetics, Part B, 34(1), 634–639."
)
BUCKLEY = "Buckley, J. J. (1985). Fuzzy hierarchical analysis. Fuzzy Sets and Systems, 17(3), 233–247."
CHANG = (
    "Chang, D.-Y. (1996). Applications of the extent analysis method on fuzzy AHP. European "
    "Journal of Operational Research, 95(3), 649–655."
)
CHEN = (
    "Chen, C.-T. (2000). Extensions of the TOPSIS for group decision-making under fuzzy "
    "environment. Fuzzy Sets and Systems, 114(1), 1–9."
)
GOEPEL = (
    "Goepel, K. D. (2013). Implementing the analytic hierarchy process as a standard method for "
    "multi-criteria decision making in corporate enterprises: a new AHP Excel template with "
    "multiple inputs. Proceedings of the International Symposium on the Analytic Hierarchy Process."
)
VAN_LAARHOVEN = (
    "van Laarhoven, P. J. M., & Pedrycz, W. (1983). A fuzzy extension of Saaty’s priority theory. "
    "Fuzzy Sets and Systems, 11(1–3), 229–241."
)
GOWER = (
    "Gower, J. C. (1971). A general coefficient of similarity and some of its properties. "
    "Biometrics, 27(4), 857–871."
)
HENNIG = (
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics & "
    "Data Analysis, 52(1), 258–271."
)
KAPLAN_MEIER = (
    "Kaplan, E. L., & Meier, P. (1958). Nonparametric estimation from incomplete observations. "
    "Journal of the American Statistical Association, 53(282), 457–481."
)
KAUFMAN = (
    "Kaufman, L., & Rousseeuw, P. J. (1990). Finding Groups in Data: An Introduction to Cluster "
    "Analysis. Wiley."
)
PAWLAK = "Pawlak, Z. (1991). Rough Sets: Theoretical Aspects of Reasoning about Data. Kluwer."
FAYYAD_IRANI = (
    "Fayyad, U. M., & Irani, K. B. (1993). Multi-interval discretization of continuous-valued "
    "attributes for classification learning. Proceedings of IJCAI-93, 1022–1027."
)
GRECO = (
    "Greco, S., Matarazzo, B., & Słowiński, R. (2001). Rough sets theory for multicriteria decision "
    "analysis. European Journal of Operational Research, 129(1), 1–47."
)
GRZYMALA_BUSSE = (
    "Grzymala-Busse, J. W. (1992). LERS: a system for learning from examples based on rough sets. "
    "In R. Słowiński (Ed.), Intelligent Decision Support (pp. 3–18). Kluwer."
)
JENSEN_SHEN = (
    "Jensen, R., & Shen, Q. (2009). New approaches to fuzzy-rough feature selection. IEEE "
    "Transactions on Fuzzy Systems, 17(4), 824–838."
)
KRYSZKIEWICZ = (
    "Kryszkiewicz, M. (1998). Rough set approach to incomplete information systems. Information "
    "Sciences, 112(1–4), 39–49."
)
NADEAU_BENGIO = (
    "Nadeau, C., & Bengio, Y. (2003). Inference for the generalization error. Machine Learning, "
    "52(3), 239–281."
)
ZIARKO = (
    "Ziarko, W. (1993). Variable precision rough set model. Journal of Computer and System "
    "Sciences, 46(1), 39–59."
)
QUINLAN = "Quinlan, J. R. (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann."
SIMPSON = (
    "Simpson, P. K. (1992). Fuzzy min-max neural networks. Part 1: Classification. IEEE "
    "Transactions on Neural Networks, 3(5), 776–786."
)
HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics, 6(2), 65–70."
)
KUOK = (
    "Kuok, C. M., Fu, A., & Wong, M. H. (1998). Mining fuzzy association rules in databases. ACM "
    "SIGMOD Record, 27(1), 41–46."
)
BREIMAN = "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32."
BASHON = (
    "Bashon, Y. M. (2013). Contributions to Fuzzy Object Comparison and Applications. PhD thesis, "
    "University of Bradford."
)
IENCO = (
    "Ienco, D., Pensa, R. G., & Meo, R. (2012). From context to distance: learning dissimilarity for "
    "categorical data clustering. ACM Transactions on Knowledge Discovery from Data, 6(1), 1–25."
)
LIU_ZHAI = "Liu & Zhai (2013), a paper on making decisions with rough sets. (Title and venue unconfirmed.)"
NASIBOV_PEKER = (
    "Nasibov, E., & Peker, S. (2011). Exponential membership function evaluation based on frequency. "
    "Asian Journal of Mathematics & Statistics, 4(1), 8–20. (Details unconfirmed.)"
)
COX = (
    "Cox, D. R. (1972). Regression models and life-tables. Journal of the Royal Statistical Society, "
    "Series B, 34(2), 187–220."
)
DELONG = (
    "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics, 44(3), "
    "837–845."
)
GRAF = (
    "Graf, E., Schmoor, C., Sauerbrei, W., & Schumacher, M. (1999). Assessment and comparison of "
    "prognostic classification schemes for survival data. Statistics in Medicine, 18(17–18), 2529–2545."
)
