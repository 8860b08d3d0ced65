# Writes the made-up tables beside it. Needs R with haven.
library(haven)

visits <- data.frame(patient = 12345678900 + 1:12, seen = as.Date("2024-01-01") + 12:1)
visits$sex <- labelled(rep(c(1, 2, 2), 4), c(male = 1, female = 2), label = "Sex at birth")
visits$age <- labelled_spss(c(999, 998, 21:30), c(unknown = 999, refused = 998), na_values = 999)
visits$region <- factor(rep(c("NA", "EU", NA), 4))
visits$word <- rep(c("é", "u", NA), 4)
visits$month <- structure(
  as.Date("2024-01-01") + 31 * 1:12, format.sas = "MONYY7", format.spss = "MOYR8"
)
visits$outcome <- labelled(rep(0:1, 6), c(alive = 0L, dead = 1L))
saveRDS(visits, "visits.rds")
write_sav(visits, "visits.sav")
write_xpt(visits, "visits.xpt")
write_sas(visits, "visits.sas7bdat")
visits$age <- labelled(c(tagged_na("a"), 998, 21:30), c(unknown = tagged_na("a"), refused = 998))
visits$month <- structure(768 + 1:12, format.stata = "%tm")
write_dta(visits, "visits.dta")

clean <- data.frame(
  weight = c(71.5, 64.25, NA, 80, 58.75, -9.5),
  income = c(1200L, 980L, 45000L, 3100L, 1234567L, 760L),
  city = factor(c("Zürich", "São Paulo", "New York", "Zürich", "New York", "São Paulo")),
  smoker = c(TRUE, FALSE, FALSE, TRUE, FALSE, TRUE),
  outcome = c("ill", "well", "well", "ill", "well", "ill")
)
odd <- data.frame(
  stay = as.difftime(c(1, 200), units = "days"),
  at = as.POSIXct("2024-01-01 10:00", tz = "UTC") + 1:2,
  outcome = 1:2,
  row.names = c("p", "q")
)
odd$listed <- list(1, 2:3)
seed <- 1
save(seed, clean, odd, file = "workspace.RData", compress = "xz")
