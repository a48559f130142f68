#include "driver/support/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// Wide enough to tell that a number is too large, and kept from growing further.
using Wide = Population;
constexpr Wide kTooLarge = (Wide{1} << 124) + 1;

std::optional<Wide> plain_digits(std::string_view text) {
  if (text.empty() || !has_only(text, kDigits)) return std::nullopt;
  Wide value = 0;
  for (const char digit : text) value = std::min(kTooLarge, value * 10 + static_cast<unsigned>(digit - '0'));
  return value;
}

std::optional<Wide> grouped_digits(std::string_view text) {
  if (!has_any_of(text, ",_")) return plain_digits(text);
  const std::vector<std::string_view> groups = split(text, has_any_of(text, ",") ? "," : "_");
  if (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return std::nullopt;
  std::string digits(groups[0]);
  for (const std::string_view group : std::span(groups).subspan(1)) {
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  return plain_digits(digits);
}

Wide times_power(Wide value, Wide base, Wide exponent) {
  for (Wide i = 0; i < std::min<Wide>(exponent, 128); ++i)
    value = base != 0 && value > kTooLarge / base ? kTooLarge : value * base;
  return value;
}

std::optional<Wide> whole_number(std::string_view text) {
  const std::size_t mark = text.find_first_of("^eE");
  if (mark == std::string_view::npos) return grouped_digits(text);
  std::string_view after = text.substr(mark + 1);
  if (text[mark] != '^') take_prefix(after, "+");
  const std::optional<Wide> exponent = plain_digits(after);
  if (!exponent) return std::nullopt;
  if (text[mark] == '^') {
    const std::optional<Wide> base = plain_digits(text.substr(0, mark));
    return base ? std::optional(times_power(1, *base, *exponent)) : std::nullopt;
  }
  const std::vector<std::string_view> parts = split(text.substr(0, mark), ".");
  const std::string_view decimals = parts.size() == 2 ? trim_end(parts[1], "0") : "";
  const std::optional<Wide> digits = plain_digits(std::string(parts[0]).append(decimals));
  if (!digits || parts.size() > 2 || decimals.size() > *exponent) return std::nullopt;
  return times_power(*digits, 10, *exponent - decimals.size());
}

// A number that is not negative, and what follows it. Where there is none it is NaN, which passes no
// comparison.
std::pair<double, std::string_view> number_and_unit(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const bool is_number = error == std::errc() && std::isfinite(value) && !std::signbit(value);
  return {is_number ? value : NAN, trim({end, text.end()})};
}

Coord parse_length(std::string_view text) {
  return static_cast<Coord>(parse_count(text, 1, tiles::kCoordinateLimit));
}

std::string three_figures(double number) {
  const int decimals = (number < 99.95 ? 1 : 0) + (number < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f}", number, decimals);
}

std::string scaled_text(double number, double step, std::span<const std::string_view> units) {
  std::size_t unit = 0;
  for (; number >= 999.5 && unit + 1 < units.size(); ++unit) number /= step;
  return (number < 1e6 ? three_figures(number) : fmt::format("{:.2e}", number)).append(units[unit]);
}

[[noreturn]] void refuse_number(std::string_view text, std::string_view why) {
  throw BadValue(fmt::format("{} {}", in_quotes(text), why));
}

Wide parse_whole_number(std::string_view text) {
  const std::optional<Wide> value = whole_number(trim(text));
  if (!value) refuse_number(text, "is not a whole number; write it like 50000, 50,000, 5e4 or 2^20");
  return *value;
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const Wide value = parse_whole_number(text);
  if (value < least) refuse_number(text, "is too small; the least is " + std::to_string(least));
  if (value > most) refuse_number(text, "is too large; the most is " + grouped(most));
  return static_cast<std::uint64_t>(value);
}

Population parse_population(std::string_view text) {
  const Wide value = parse_whole_number(text);
  if (value >= kTooLarge) refuse_number(text, "is too large; the plane has 2^124 cells");
  return value;
}

Coord parse_coordinate(std::string_view text) {
  std::string_view digits = trim(text);
  const bool negative = take_prefix(digits, "-");
  if (!negative) take_prefix(digits, "+");
  const std::optional<Wide> value = has_any_of(digits, ",") ? std::nullopt : whole_number(digits);
  if (!value) refuse_number(text, "is not a coordinate; write a whole number like 12 or -300");
  if (*value > static_cast<Wide>(tiles::kCoordinateLimit) - (negative ? 0 : 1))
    refuse_number(text, "is out of range; coordinates run from -2^61 to 2^61 - 1");
  return negative ? -static_cast<Coord>(*value) : static_cast<Coord>(*value);
}

Size parse_size(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "xX");
  if (parts.size() != 2 || has_any_of(text, ","))
    refuse_number(text, "is not a size; write WIDTHxHEIGHT without commas, like 132x66");
  return {parse_length(parts[0]), parse_length(parts[1])};
}

Box parse_rectangle(std::string_view text) {
  const std::vector<std::string_view> parts = has_any_of(text, ",") ? split(text, ",") : words(text);
  if (parts.size() != 4) refuse_number(text, "is not a rectangle; write X,Y,WIDTH,HEIGHT, like -10,-5,60,20");
  const Box box = Box::at({parse_coordinate(parts[0]), parse_coordinate(parts[1])}, parse_length(parts[2]),
                          parse_length(parts[3]));
  if (!tiles::kWholePlane.contains(box)) refuse_number(text, "reaches past the coordinate 2^61 - 1");
  return box;
}

std::uint64_t parse_bytes(std::string_view text) {
  if (whole_number(trim(text)) > Wide{0}) return parse_count(text);
  auto [bytes, unit] = number_and_unit(text);
  for (const char prefix : std::string_view("bkmgt")) {
    for (const char* suffix : {"", "b", "ib"}) {
      if (lower(unit) == prefix + std::string(suffix) && bytes >= 1 && bytes < 0x1p63)
        return static_cast<std::uint64_t>(bytes);
    }
    bytes *= 1024;
  }
  refuse_number(text, "is not an amount of memory; write it like 512M or 8G");
}

double parse_seconds(std::string_view text) {
  if (const auto whole = whole_number(trim(text)))
    return static_cast<double>(std::min(*whole, Wide{1} << 64));
  const auto [number, unit] = number_and_unit(text);
  for (const auto& [name, seconds] : {std::pair("", 1), {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}) {
    if (number >= 0 && unit == name) return number * seconds;
  }
  refuse_number(text, "is not a time; write seconds like 90 or 0.5, or 10m, 2h, 1d");
}

double parse_duration(std::string_view text) {
  const double seconds = parse_seconds(text);
  if (seconds == 0) throw BadValue("the time must be above 0");
  return seconds;
}

double parse_fraction(std::string_view text) {
  const auto [number, unit] = number_and_unit(text);
  if (unit.empty() && number <= 1) return number;
  if (unit == "%" && number <= 100) return number / 100;
  refuse_number(text, "is not a share; write a number from 0 to 1 like 0.37, or 37%");
}

double parse_percentage(std::string_view text) {
  const auto [number, unit] = number_and_unit(text);
  if (number >= 0 && (unit.empty() || unit == "%")) return number / 100;
  refuse_number(text, "is not a percentage; write it like 10 or 2.5%");
}

std::string grouped(Population number) {
  std::string text = fmt::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(Population number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string bytes_text(double bytes) {
  constexpr std::string_view kUnits[] = {" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  return scaled_text(bytes, 1024, kUnits);
}

std::string metric_text(double number) {
  constexpr std::string_view kUnits[] = {"", " k", " M", " G", " T", " P", " E"};
  return scaled_text(number, 1000, kUnits);
}

std::string duration_text(double seconds) {
  if (seconds < 1) return three_figures(seconds * 1e3) + " ms";
  if (seconds < 120) return three_figures(seconds) + " s";
  if (seconds < 2 * 3600) return three_figures(seconds / 60) + " min";
  if (seconds < 2 * 86400) return three_figures(seconds / 3600) + " h";
  return three_figures(seconds / 86400) + " days";
}

}  // namespace tilelife::driver
