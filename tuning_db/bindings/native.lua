---@meta native
-- What the C bindings offer. Only the type checker reads this file.

---@class DeviceFacts
---@field name string host, hip:0, cuda:1
---@field backend "hip"|"cuda"|"host"
---@field architecture string
---@field model string
---@field pci string
---@field driver_version integer
---@field units integer
---@field wave integer
---@field shared_bytes integer
---@field integrated boolean

--- What a check or a measurement came to.
---@class Finding
---@field status string "passed", "skipped" or the reason for rejection
---@field detail? string
---@field error? number
---@field bound? number
---@field digest? integer a hash of everything inspected
---@field time_us? number
---@field spread_us? number
---@field samples? integer
---@field cases? integer
---@field culprit? string the id of the variant that was running

---@class Rival a vendor's function, ready for one shape
---@field close fun(self: Rival)

---@class Trial
---@field run fun(self: Trial, rival?: Rival): Finding restores the inputs, then times the routine or the rival
---@field inspect fun(self: Trial, ends_only?: boolean): Finding checks what the last run left
---@field close fun(self: Trial)

---@class PackedRule
---@field routine string
---@field type string
---@field source string the path of its pack, or "the library"
---@field provenance string
---@field id string
---@field name string
---@field threads integer
---@field items_per_block integer
---@field wave integer
---@field span integer
---@field serves Ranges

---@class PackedChoice
---@field id? string
---@field name string
---@field provenance string
---@field reason string

---@class Device
---@field free_memory fun(self: Device): integer
---@field copy_speed fun(self: Device, bytes: integer): number bytes read and written per microsecond
---@field time_arithmetic fun(self: Device, type: string, blocks: integer, rounds: integer): number microseconds
--- Takes the bytes of a pack, and behind it those that a library finds: a file or directory, and its own directory.
---@field attach fun(self: Device, pack?: string, named?: string, directory?: string)
---@field inventory fun(self: Device): PackedRule[] the rules that this device would follow
---@field choose fun(self: Device, routine: string, type: string, scalars: integer[]): PackedChoice
---@field pretend fun(self: Device, architecture: string, units: integer) before attaching, and only to choose
---@field tuned_units fun(self: Device): integer? of the first device of its architecture that has rules of its own
---@field verify_results fun(self: Device, on: boolean): string the last warning before this
--- Forces a variant, and gives its scratch bytes; or nil, the cause, and whether that is a lack of memory.
---@field pin fun(self: Device, id: string): integer?, string?, boolean?
---@field limit_grid fun(self: Device, blocks?: integer)
---@field force_parts fun(self: Device, parts?: integer)
---@field schedule fun(self: Device, lanes: string, waves: string, blocks: string, seed: integer)
---@field new_trial fun(self: Device, plan: table): Trial?, string? nothing, and why, if it does not fit
--- With its function's name, and whether that takes arrays of pointers; nothing if the vendor has no such function.
---@field new_rival fun(self: Device, routine: string, type: string, scalars: integer[]): Rival?, string?, boolean?
---@field require_vendor fun(self: Device) raises an error if no library of its vendor can be used

---@class Statement
---@field next_row fun(self: Statement, by_position?: boolean): table?
---@field columns fun(self: Statement): string[]
---@field only_reads fun(self: Statement): boolean

---@class Database
--- The first statement of a text, if it has one, and the rest of the text.
---@field prepare fun(self: Database, sql: string, named_parameters: table): Statement?, string?
---@field execute fun(self: Database, script: string)
---@field query fun(self: Database, sql: string, named_parameters?: table): table[]
---@field close fun(self: Database)

---@class Search
---@field hint fun(self: Search, position: integer)
---@field propose fun(self: Search): integer?
---@field report fun(self: Search, position: integer, time: number)

---@class native
---@field version string
---@field runtime_link_flags string what the embedded runtime must be linked with, such as sanitizers
---@field pid integer
---@field cores integer
---@field worker_channel integer a worker's socket to its parent
---@field embedded fun(path: string): string
---@field list_embedded fun(): string[]
---@field encode fun(value: any): string JSON, with sorted keys
---@field present fun(value: any, indent: integer, digits?: integer): string JSON for people; six digits by default
---@field compress fun(bytes: string): string
---@field decode fun(json: string): any
---@field hash fun(bytes: string): integer
---@field open_database fun(path: string, create: boolean, read_only?: boolean): Database
---@field new_search fun(points: number[][], dimensions: integer, seed: integer): Search
---@field list_devices fun(): DeviceFacts[], string[] the second list says why any GPU cannot be used
---@field find_device fun(name?: string): DeviceFacts?, string?, boolean? the last is true for a malformed name
---@field open_device fun(name: string): Device
---@field file_kind fun(path: string): ("file"|"program"|"directory")?, string?
---@field read_unzipped fun(path: string, most_bytes: integer): string?, string? gzipped or plain
---@field list_directory fun(path: string): string[]?, string?
---@field make_directory fun(path: string): boolean?, string?
---@field make_temporary_directory fun(parent: string): string?, string?
---@field make_link fun(target: string, path: string): boolean?, string?
---@field remove_tree fun(path: string): boolean?, string?
---@field real_path fun(path: string): string?, string?
---@field sync_file fun(file: file*): boolean?, string?
---@field try_lock fun(file: file*): boolean the lock lasts until the file is closed
---@field is_terminal fun(file: file*): boolean
---@field spawn fun(words: string[], is_worker?: boolean): integer, integer the pid, and a socket with its output
--- On this terminal, with more variables, until it ends. Gives its exit code, or nil and the signal that ended it.
---@field run_in_foreground fun(words: string[], variables: table<string, string>): integer?, integer?
---@field end_by_signal fun(signal: integer)
---@field installed_libraries string their directory, from that of the installed program
---@field reap fun(pid: integer): integer?, string? nothing while it runs; then its exit code, and that in words
---@field signal fun(pid: integer, name: "INT"|"TERM"|"KILL")
---@field send fun(socket: integer, bytes: string): boolean
---@field receive fun(socket: integer): string? never waits; nothing once the other end has closed
---@field close_socket fun(socket: integer)
---@field wait_for_input fun(sockets: integer[], seconds: number)
---@field catch_interrupts fun()
---@field was_interrupted fun(): boolean
---@field now fun(): number
local native = {}

return native
