-- Parses the part of Python's expressions that T1 files use.

local lists = require("generator.lists")

--- By its kind, it is a "constant" with a `value`; a "name"; a "list" of its parts; a "call" of the function `name`; a
--- "comparison" with `operators` between its parts; an "if" of a value, a condition and another value; a
--- "comprehension" of a value and its `clauses`; or an operator with its operands.
---@class Tree
---@field kind string
---@field value? Setting
---@field name? string
---@field operators? string[]
---@field clauses? {name?: string, tree: Tree}[] a `for`, or without a name an `if`
---@field [integer] Tree

---@alias Token {text: string, value?: Setting}

local MOST_NESTED = 50

-- KTT writes the small ones.
local TRUTHS = { True = true, False = false, ["true"] = true, ["false"] = false }
local KEYWORDS = lists.words("and or not in is if else for lambda None")
local COMPARISONS = lists.words("< <= > >= == != in not")
local PAIRS = lists.words("** // << >> <= >= == != && ||")
local MODULES = lists.words("math np numpy")

-- The loosest first.
local BINARY = lists.map({ "|", "^", "&", "<< >>", "+ -", "* / // %" }, lists.words)

---@param text string
---@param start integer
---@return string? digits
local function number_at(text, start)
    local mantissa = text:match("^%d[%d_]*%.?%d*", start) or text:match("^%.%d+", start)
    return text:match("^0[xX]%x+", start)
        or mantissa and mantissa .. (text:match("^[eE][+-]?%d+", start + #mantissa) or "")
end

---@param text string
---@param start integer
---@return Token
local function token_at(text, start)
    local digits, word = number_at(text, start), text:match("^[%a_][%w_]*", start)
    local quoted, pair = text:match("^'[^'\\]*'", start) or text:match('^"[^"\\]*"', start), text:sub(start, start + 1)
    if digits then
        local value = tonumber((digits:gsub("_", "")))
        if digits:find("^0[xX]") and #digits > 17 or digits:find("^[%d_]+$") and math.type(value) ~= "integer" then
            error(("%s is too large"):format(digits), 0)
        end
        return { text = digits, value = value }
    elseif quoted or word then
        return { text = quoted or word, value = quoted and quoted:sub(2, -2) or TRUTHS[word] }
    elseif pair:find("^['\"]") then
        error("a text has a backslash, or lacks its closing quote", 0)
    end
    return { text = lists.has(PAIRS, pair) and pair or text:match("^.[\x80-\xBF]*", start) }
end

---@class Parser
---@field text string
---@field token Token the next one; its text is empty at the end
---@field after integer where that ends
---@field depth integer
local Parser = {}
Parser.__index = Parser

---@return Token taken
function Parser:advance()
    local taken, start = self.token, self.text:find("%S", self.after)
    self.token = start and token_at(self.text, start) or { text = "" }
    self.after = (start or self.after) + #self.token.text
    return taken
end

---@param text string
---@return boolean
function Parser:accept(text)
    return self.token.text == text and self:advance() ~= nil
end

---@param expected string
function Parser:fail(expected)
    error(("expected %s, not %s"):format(expected, self.token.text == "" and "the end" or self.token.text), 0)
end

---@param text string
function Parser:expect(text)
    if not self:accept(text) then
        self:fail(text)
    end
end

---@param expected string
---@return string
function Parser:name(expected)
    if not self.token.text:find("^[%a_]") or self.token.value ~= nil or lists.has(KEYWORDS, self.token.text) then
        self:fail(expected)
    end
    return self:advance().text
end

---@param parse fun(self: Parser): Tree
---@return Tree
function Parser:nested(parse)
    self.depth = self.depth < MOST_NESTED and self.depth + 1 or error("it is nested too deeply", 0)
    local tree = parse(self)
    self.depth = self.depth - 1
    return tree
end

---@param value Tree
---@return Tree
function Parser:comprehension(value)
    local clauses = {}
    while self.token.text == "for" or self.token.text == "if" do
        local name = self:advance().text == "for" and self:name("a name") or nil
        if name then
            self:expect("in")
        end
        table.insert(clauses, { name = name, tree = self:nested(Parser.disjunction) })
    end
    return { value, kind = "comprehension", clauses = clauses }
end

--- What stands between brackets, after the first of them.
---@param closer string
---@return Tree list or a comprehension
---@return boolean is_lone it is one value without a comma
function Parser:items(closer)
    local list, has_comma = { kind = "list" }, false
    while self.token.text ~= closer and (has_comma or not list[1]) do
        table.insert(list, self:nested(Parser.expression))
        if self.token.text == "for" and not list[2] then
            list = self:comprehension(list[1])
        end
        has_comma = list.kind == "list" and self:accept(",")
    end
    self:expect(closer)
    return list, list.kind == "list" and #list == 1 and not has_comma
end

---@return Tree
function Parser:atom()
    if self.token.value ~= nil then
        return { kind = "constant", value = self:advance().value }
    elseif self:accept("[") then
        return (self:items("]"))
    elseif self:accept("(") then
        local list, is_lone = self:items(")")
        return is_lone and list[1] or list
    end
    local name = self:name("a value")
    if lists.has(MODULES, name) and self:accept(".") then
        name = self:name("a function")
    end
    if not self:accept("(") then
        return { kind = "name", name = name }
    end
    local given = self:items(")")
    return lists.merge(given.kind == "list" and given or { given }, { kind = "call", name = name })
end

---@return Tree
function Parser:factor()
    if self.token.text == "-" or self.token.text == "+" then
        return { kind = self:advance().text, { kind = "constant", value = 0 }, self:nested(Parser.factor) }
    end
    local tree = self:atom()
    while self:accept("[") do
        tree = { tree, self:nested(Parser.expression), kind = "[]" }
        self:expect("]")
    end
    return self:accept("**") and { tree, self:nested(Parser.factor), kind = "**" } or tree
end

---@param level integer in BINARY
---@return Tree
function Parser:arithmetic(level)
    if not BINARY[level] then
        return self:factor()
    end
    local tree = self:arithmetic(level + 1)
    while lists.has(BINARY[level], self.token.text) do
        tree = { kind = self:advance().text, tree, self:arithmetic(level + 1) }
    end
    return tree
end

---@return Tree
function Parser:comparison()
    if self:accept("not") then
        return { self:nested(Parser.comparison), kind = "not" }
    end
    local chain = { self:arithmetic(1), kind = "comparison", operators = {} }
    while lists.has(COMPARISONS, self.token.text) do
        local operator = self:advance().text
        if operator == "not" then
            self:expect("in")
            operator = "not in"
        end
        table.insert(chain.operators, operator)
        table.insert(chain, self:arithmetic(1))
    end
    return chain[2] and chain or chain[1]
end

---@param word string
---@param parse fun(self: Parser): Tree
---@return Tree
function Parser:joined(word, parse)
    local tree = parse(self)
    while self:accept(word) do
        tree = { tree, parse(self), kind = word }
    end
    return tree
end

---@return Tree
function Parser:disjunction()
    return self:joined("or", function()
        return self:joined("and", Parser.comparison)
    end)
end

---@return Tree
function Parser:expression()
    local tree = self:disjunction()
    if not self:accept("if") then
        return tree
    end
    local condition = self:disjunction()
    self:expect("else")
    return { tree, condition, self:nested(Parser.expression), kind = "if" }
end

--- Raises the cause if it is no such expression.
---@param text string
---@return Tree
return function(text)
    local parser = setmetatable({ text = text, after = 1, depth = 0 }, Parser)
    parser:advance()
    local tree = parser:expression()
    if parser.token.text ~= "" then
        parser:fail("an operator or the end")
    end
    return tree
end
