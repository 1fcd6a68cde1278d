library(testthat)
library(kdpp)

test_check("kdpp")
