#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "driver/views/pictures/caption.hpp"

namespace tilelife::driver {

// An animated GIF. It is a series of shots, and usually just one, whose frames share a view. That widens as
// frames are added, so each waits in a temporary file as coarse counts.
class Animation {
 public:
  static constexpr std::uint64_t kMostFrames = 10'000;
  static constexpr Coord kMostPixels = Coord{1} << 24;

  explicit Animation(const Framing& framing);

  void add_frame(const CellSource& pattern);
  void save(const std::string& path);

 private:
  struct SpooledFrame {
    std::size_t shot;
    View counted;
    std::size_t bins;  // that have life
    Caption caption;
  };

  // These two return the cells that the frame must keep.
  Box widen_bare_shot(const CellSource& pattern);
  Box follow_body(const CellSource& pattern);
  [[nodiscard]] View view_of(const Box& box) const;

  Framing framing_;
  std::vector<Box> shots_ = {Box()};
  std::vector<SpooledFrame> frames_;
  bool shot_leaves_cells_out_ = false;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
};

}  // namespace tilelife::driver
