// Numbers as users write them. Each parser throws BadValue rather than yield another number.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// 50000, 50,000, 50_000, 5e4 or 2^20.
std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

// A count of any size that the plane could hold.
Population parse_population(std::string_view text);

// A count with an optional sign and no commas, within the range of cells.
Coord parse_coordinate(std::string_view text);

// WxH.
Size parse_size(std::string_view text);

// X,Y,W,H, with commas or blanks between.
Box parse_rectangle(std::string_view text);

// Bytes, or 512M, 1.5G and so on, in powers of 1024.
std::uint64_t parse_bytes(std::string_view text);

// Seconds, or a number followed by s, m, h or d.
double parse_seconds(std::string_view text);
// The same, but not 0.
double parse_duration(std::string_view text);

// From 0 to 1, or a percentage.
double parse_fraction(std::string_view text);

// 10 or 10%, as 0.1.
double parse_percentage(std::string_view text);

// 1,234,567.
std::string grouped(Population number);
// "1 cell", "1,200 cells".
std::string counted(Population number, std::string_view noun);
// Three figures and a unit: "1.50 GiB", "12.3 G", "4.20 ms".
std::string bytes_text(double bytes);
std::string metric_text(double number);
std::string duration_text(double seconds);

}  // namespace tilelife::driver
