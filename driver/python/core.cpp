// tilelife._core: the public header with the GIL released, and safe from a second thread. The package
// beside this file gives it Python's manners, and _core.pyi its types.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <chrono>
#include <tilelife/tilelife.hpp>

namespace tilelife::python {
namespace {

namespace py = pybind11;
using Coord = std::int64_t;
using Count = std::uint64_t;
using SoupFields = std::tuple<Coord, Coord, double, Count, Count, std::string, std::optional<std::string>>;

// A world, with the options that it was made with and the setting that it is to be loaded under.
struct Handle {
  Handle(int engine, int threads, Count memory_limit, const std::string& rule, const std::string& board)
      : options{threads, memory_limit, &stop},
        setting{rule, board},
        world(options, static_cast<Engine>(engine)) {}

  StopFlag stop = false;
  Options options;
  Setting setting;
  World world;
  bool busy = false;  // guarded by the GIL
};

// For what is over at once, and so need not give up the GIL.
World& idle(Handle& handle) {
  if (handle.busy) throw std::runtime_error("this World is in use by another thread");
  return handle.world;
}

void take_back_gil(PyThreadState* thread) try { PyEval_RestoreThread(thread); } catch (...) {
  // An interpreter that is exiting unwinds any other thread that asks for the GIL, which would abort here.
  while (true) pause();
}
using GilReleased = std::unique_ptr<PyThreadState, decltype(&take_back_gil)>;
GilReleased release_gil() { return {PyEval_SaveThread(), take_back_gil}; }

// Points to a world. While it lives, other threads have the GIL, and are kept from that world and perhaps a
// second. So no Python object may be made in an expression that has one.
class Working {
 public:
  explicit Working(Handle& handle) : Working(handle, handle) {}
  Working(Handle& first, Handle& second) : first_(first), second_(second) {
    idle(first);
    idle(second);
    first.busy = second.busy = true;
    gil_ = release_gil();
  }
  ~Working() {
    gil_.reset();
    first_.busy = second_.busy = false;
  }
  World* operator->() const { return &first_.world; }

 private:
  Handle& first_;
  Handle& second_;
  GilReleased gil_ = {nullptr, take_back_gil};
};

// An array whose rows follow one another. Any axes before the last two count layers.
template <class Item>
struct Rows {
  explicit Rows(const py::buffer& array) : info(array.request(!std::is_const_v<Item>)) {
    if (info.ndim < 2 || info.itemsize != sizeof(Item) || PyBuffer_IsContiguous(info.view(), 'C') == 0)
      throw py::value_error("expected a contiguous array of rows");
  }

  [[nodiscard]] Item* data() const { return static_cast<Item*>(info.ptr); }
  [[nodiscard]] Coord width() const { return info.shape[info.ndim - 1]; }
  [[nodiscard]] Coord height() const { return info.shape[info.ndim - 2]; }

  py::buffer_info info;
};

// A message may quote bytes that are not UTF-8.
py::object text_of(const std::string& message) {
  return py::bytes(message).attr("decode")("utf-8", "replace");
}
py::object texts_of(const std::vector<std::string>& messages) {
  py::list texts;
  for (const std::string& message : messages) texts.append(text_of(message));
  return texts;
}

Soup soup_of(const SoupFields& fields) {
  return std::apply([](const auto&... field) { return Soup{field...}; }, fields);
}

void define_errors(py::module_& module) {
  static PyObject* const limit_error = PyErr_NewExceptionWithDoc(
      "tilelife.LimitError", "A limit of memory, coordinates or size was met. The world is still usable.",
      PyExc_RuntimeError, nullptr);
  module.add_object("LimitError", limit_error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
    } catch (const FileError& error) {
      // Given a number, OSError makes the subclass that goes with it.
      py::object arguments = text_of(error.what());
      if (error.error_number() != 0) arguments = py::make_tuple(error.error_number(), arguments);
      PyErr_SetObject(PyExc_OSError, arguments.ptr());
    } catch (const LimitError& error) {
      PyErr_SetObject(limit_error, text_of(error.what()).ptr());
    }
  });
}

void define_loading(py::class_<Handle>& type) {
  type.def("load", [](Handle& self, const std::string& name) { Working(self)->load_as(name, self.setting); });
  type.def("parse", [](Handle& self, const std::string& text) { Working(self)->parse(text, self.setting); });
  type.def("clear", [](Handle& self) { Working(self)->clear(self.setting); });
  type.def("load_soup", [](Handle& self, const SoupFields& soup) {
    Working(self)->load_soup(soup_of(soup), self.setting);
  });
  type.def("load_scatter",
           [](Handle& self, Handle& pattern, Count count, Coord width, Coord height, Count seed) {
             Working(self, pattern)->load_scatter(pattern.world, {count, width, height, seed}, self.setting);
           });
  type.def("load_copy", [](Handle& self, Handle& other) { Working(self, other)->load_copy(other.world); });
  type.def("load_array", [](Handle& self, const py::buffer& array) {
    const Rows<const std::uint8_t> cells(array);
    Working(self)->load_array(cells.data(), cells.width(), cells.height(), self.setting);
  });
  type.def("warnings", [](Handle& self) { return texts_of(idle(self).warnings()); });
}

void define_changing(py::class_<Handle>& type) {
  type.def("set_stop", [](Handle& self, bool stop) { self.stop = stop; });
  type.def("set_rule", [](Handle& self, const std::string& rule) { Working(self)->set_rule(rule); });
  type.def("set", [](Handle& self, Coord x, Coord y, bool alive) { idle(self).set({x, y}, alive); });
  type.def("set_cells", [](Handle& self, const py::buffer& array, bool alive) {
    const Rows<const Coord> pairs(array);
    const auto* cells = reinterpret_cast<const Cell*>(pairs.data());
    Working(self)->set_cells({cells, cells + pairs.info.size / 2}, alive);
  });
  type.def("place", [](Handle& self, Handle& pattern, Coord x, Coord y, int turn, bool flip) {
    Working(self, pattern)->place(pattern.world, {x, y}, turn, flip);
  });
  type.def("step", [](Handle& self, Count generations, double seconds) {
    const Working world(self);
    const Count goal = world->generation() + generations;
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    world->step_while(generations, [&] { return std::chrono::steady_clock::now() < end; });
    return goal - world->generation();
  });
}

void define_asking(py::class_<Handle>& type) {
  type.def("generation", [](Handle& self) { return idle(self).generation(); });
  type.def("rule", [](Handle& self) { return idle(self).rule(); });
  type.def("board", [](Handle& self) { return idle(self).board(); });
  type.def("memory_limit", [](Handle& self) { return idle(self).options().memory_limit; });
  type.def("alive", [](Handle& self, Coord x, Coord y) { return idle(self).alive({x, y}); });
  type.def("population", [](Handle& self) { return Working(self)->population_text(); });
  type.def("digest", [](Handle& self) { return Working(self)->digest(); });
  type.def("equals",
           [](Handle& self, Handle& other) { return Working(self, other)->operator==(other.world); });
  type.def("fate", [](Handle& self, Count limit) { return Working(self)->fate(limit).json; });
  type.def("check_period",
           [](Handle& self, Count period) { return Working(self)->check_period(period).json; });
  type.def("bounds", [](Handle& self) {
    const std::optional<Bounds> box = Working(self)->bounds();
    return box ? std::optional(std::tuple(box->min.x, box->min.y, box->max.x, box->max.y)) : std::nullopt;
  });
  type.def("cells", [](Handle& self) {
    const std::vector<Cell> cells = Working(self)->cells();
    return py::bytearray(reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Cell));
  });
  type.def("to_png", [](Handle& self, int side) {
    const std::string png = Working(self)->to_png(side);
    return py::bytes(png);
  });
  type.def("serialize", [](Handle& self, const std::string& format) {
    const std::string bytes = Working(self)->serialize(format);
    return py::bytes(bytes);
  });
  type.def("save", [](Handle& self, const std::string& path) {
    const std::vector<std::string> losses = Working(self)->save(path);
    return texts_of(losses);
  });
  // The package has seen to it that the far corner cannot overflow.
  type.def("to_array", [](Handle& self, Coord x, Coord y, const py::buffer& array) {
    const Rows<std::uint8_t> cells(array);
    Working(self)->to_array({{x, y}, {x + cells.width() - 1, y + cells.height() - 1}}, cells.data());
  });
}

// These use only the handle's options and setting, so threads may share it.
void define_functions(py::class_<Handle>& type) {
  type.def("step_boards", [](Handle& self, const py::buffer& before, const py::buffer& after,
                             Count generations, std::optional<Count> every) {
    const Rows<const std::uint8_t> in(before);
    const Rows<std::uint8_t> out(after);
    const Boards boards = {in.data(), in.info.size / in.width() / in.height(), in.width(), in.height()};
    const GilReleased gil = release_gil();
    if (every) return history(boards, out.data(), generations, *every, self.setting, self.options);
    step(boards, out.data(), generations, self.setting, self.options);
  });
  type.def("history_bytes", [](Handle& self, Count frame_bytes, Count generations, Count every) {
    return history_bytes(frame_bytes, generations, every, self.options);
  });
  type.def("census", [](Handle& self, Count count, const SoupFields& first, Count limit) {
    const GilReleased gil = release_gil();
    return census(count, soup_of(first), self.setting, limit, self.options);
  });
}

}  // namespace
}  // namespace tilelife::python

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code
  using namespace tilelife::python;
  module.attr("version") = TILELIFE_VERSION;
  define_errors(module);
  py::class_<Handle> type(module, "Handle", py::module_local());
  type.def(py::init<int, int, Count, std::string, std::string>());
  define_loading(type);
  define_changing(type);
  define_asking(type);
  define_functions(type);
}
