// What a reader is asked, and what it gives back.
#pragma once

#include "driver/patterns/board.hpp"
#include "driver/patterns/canvas.hpp"
#include "driver/patterns/readers/job_settings.hpp"

namespace tilelife::driver {

// What the user says that a file is, where its content allows two readings. In a picture, blanks may set
// the cells apart; in plaintext, each is a dead cell.
enum class Reading { kByContent, kMatrix, kCoordinates, kPicture, kPlaintext };

struct LoadOptions {
  tiles::EngineOptions engine;        // that the pattern is meant for, and whose memory limit it must fit
  std::optional<tiles::Rule> rule;    // overrides the file's
  std::optional<std::uint64_t> pick;  // which of several patterns; the first, if it surely is one
  bool places_files = true;           // whether a job's PLACE may name a file
  bool needs_tiles = false;           // whether a tree is to be expanded, as its cells will be moved
  Reading from = Reading::kByContent;
  std::optional<BoardRequest> board;  // overrides the file's
  bool invert = false;
  Backend* backend = nullptr;  // where the cells go, if they are many
};

// What is written about a pattern. All text in it is printable.
struct PatternInfo {
  std::string name;
  std::string author;
  std::vector<std::string> comments;
  bool had_marks = false;  // the further states of a History or Super rule, which are not kept
};

struct PatternFile {
  Pattern pattern;
  PatternInfo info;
  JobSettings job;
  bool is_snapshot = false;
  std::vector<std::string> warnings;
  // The whole of a picture, matrix or image, with its dead margins.
  std::optional<Size> extent;
  // Whether the file says where its cells are, and does not give only their shape.
  bool is_placed = false;
  // Whether the file, or LoadOptions, names the rule. If not, Conway's is only a default.
  bool names_rule = false;
  bool names_generation = false;
};

}  // namespace tilelife::driver
