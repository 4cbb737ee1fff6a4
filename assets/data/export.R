# Writes the example data sets. From the project's root: Rscript assets/data/export.R
# Needs ggplot2, and R 3.6 or later, whose sampler picks these diamonds.

save_csv <- function(data, name) {
  write.csv(data, file.path("assets", "data", paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
}

set.seed(123)
save_csv(ggplot2::diamonds[sample(53940, 1000), ], "diamonds")
save_csv(iris, "iris")
save_csv(anscombe, "anscombe")
save_csv(longley, "longley")
save_csv(data.frame(year = as.vector(time(LakeHuron)), level = as.vector(LakeHuron)), "lake-huron")
save_csv(InsectSprays, "insect-sprays")
save_csv(cars, "cars")
save_csv(cbind(model = rownames(mtcars), mtcars), "mtcars")
