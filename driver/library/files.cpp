// Whole patterns in and out: files, soups, scatters and copies.
#include "driver/library/world_state.hpp"
#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/start.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife {

using library::load_options_for;
using library::with_public_errors;

namespace {

class BoundedText final : public driver::Output {
 public:
  BoundedText(std::string& text, std::size_t most_bytes) : text_(text), most_bytes_(most_bytes) {}

 private:
  void deliver(std::string_view bytes) override {
    if (text_.size() + bytes.size() > most_bytes_)
      throw LimitError("in this format the pattern would pass the memory limit; save it to a file");
    text_ += bytes;
  }

  std::string& text_;
  std::size_t most_bytes_;
};

}  // namespace

void World::State::replace(driver::PatternFile file, const Setting& setting) {
  heed_stop_flag();
  driver::check_method(options(), file.pattern->rule());
  std::unique_ptr<tiles::Engine> fresh = tiles::make_engine(options());
  fresh->load(std::move(file.pattern));
  engine = std::move(fresh);
  rule_origin = !setting.rule.empty()                                                 ? RuleOrigin::kCaller
                : file.names_rule || engine->rule().table() != kernel::conway_table() ? RuleOrigin::kPattern
                                                                                      : RuleOrigin::kDefault;
  info = std::move(file.info);
  warnings = std::move(file.warnings);
}

void World::State::read(std::unique_ptr<driver::ByteSource> source, const Setting& setting) {
  source->heed(options().interrupt);
  replace(driver::read_pattern(std::move(source), load_options_for(setting, options())), setting);
}

void World::load(const std::string& pattern) { load_as(pattern, {}); }

void World::load_as(const std::string& pattern, const Setting& setting) {
  with_public_errors([&] { state_->read(driver::open_pattern(pattern), setting); });
}

void World::parse(const std::string& text, const Setting& setting) {
  with_public_errors([&] { state_->read(driver::open_memory("<text>", text), setting); });
}

void World::load_soup(const Soup& soup, const Setting& setting) {
  with_public_errors([&] {
    const driver::LoadOptions reading = load_options_for(setting, state_->options());
    state_->replace(driver::make_start({.soup = library::soup_for(soup), .reading = reading}), setting);
  });
}

void World::load_scatter(const World& pattern, const Scatter& scatter, const Setting& setting) {
  with_public_errors([&] {
    const tiles::Engine& one = *pattern.state_->engine;
    const driver::Scatter wanted = {scatter.count, {scatter.width, scatter.height}, scatter.seed};
    const tiles::Rule rule = driver::rule_for(load_options_for(setting), one.rule(), wanted.area);
    driver::require_room(state_->options(), static_cast<double>(one.tile_count()), 0);
    state_->replace({driver::make_scatter(wanted, one, rule, state_->options())}, setting);
  });
}

void World::load_copy(const World& other) {
  with_public_errors([&] { state_->replace({other.state_->lend(), other.state_->info}); });
  state_->rule_origin = other.state_->rule_origin;
}

void World::clear(const Setting& setting) {
  with_public_errors([&] {
    auto map = std::make_shared<tiles::TileMap>();
    map->set_rule(driver::rule_for(load_options_for(setting), {}, {}));
    state_->replace({tiles::Pattern(std::move(map))}, setting);
  });
}

std::vector<std::string> World::warnings() const { return state_->warnings; }

std::vector<std::string> World::save(const std::string& path) const {
  return with_public_errors([&] {
    driver::check_generation_suffix(path);
    const std::optional<driver::PatternFormat> format = driver::PatternFormat::of_path(path);
    if (!format) {
      driver::save_png(*state_->engine, {}, path);
      return std::vector<std::string>();
    }
    format->save(*state_->engine, state_->info, driver::create_file(path), {}, state_->options().interrupt);
    return format->caveats(*state_->engine, state_->info);
  });
}

std::string World::to_png(int side) const {
  if (side < 1 || side > 1 << 14) throw InputError("a picture's side must be from 1 to 16,384 pixels");
  return with_public_errors([&] { return driver::png_of(*state_->engine, {}, side); });
}

std::string World::serialize(const std::string& format) const {
  std::string all;
  const tiles::EngineOptions& options = state_->options();
  with_public_errors([&] {
    driver::parse_format(format).save(*state_->engine, state_->info,
                                      std::make_unique<BoundedText>(all, options.memory_limit), {},
                                      options.interrupt);
  });
  return all;
}

}  // namespace tilelife
