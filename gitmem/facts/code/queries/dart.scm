[(comment) (documentation_comment)] @comment
(string_literal) @string
(library_name (dotted_identifier_list) @name) @namespace

(class_definition name: (_) @name) @type
(class_definition (mixin_application_class . (identifier) @name)) @type
(mixin_declaration (identifier) @name) @type
(enum_declaration name: (_) @name) @type
(extension_type_declaration name: (_) @name) @type
(type_alias (type_identifier) @name . (type_parameters)? . ["=" (formal_parameter_list)]) @type
; An extension has a name of its own, but its members belong to the type that it is on.
(extension_declaration name: (_) @name) @type
(extension_declaration "on" . (type_identifier) @name body: (_) @extension)

; A function's body stands beside its signature, not inside it.
(function_signature name: (_) @name) @function
(getter_signature name: (_) @name) @function
(setter_signature name: (_) @name) @function
[(function_body) (function_expression) (operator_signature)] @closure
; `Shop.empty()` is the function `empty` of `Shop`, and `Shop()` is its function `Shop`.
(constructor_signature (identifier) @name . (formal_parameter_list)) @function
(constant_constructor_signature (identifier) @name . (formal_parameter_list)) @function
(factory_constructor_signature (identifier) @name . (formal_parameter_list)) @function
(redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list)) @function

(static_final_declaration . (identifier) @name) @variable
(initialized_identifier . (identifier) @name) @variable
(initialized_variable_definition name: (_) @name) @variable
(representation_declaration name: (_) @name) @variable
(enum_constant name: (_) @name) @variable
(formal_parameter (identifier) @name) @option
(formal_parameter [(constructor_param (identifier) @name) (super_formal_parameter (identifier) @name)]) @option
(named_argument (label (identifier) @name) (_) @value .) @option
(pair key: (string_literal) @name) @option
[(list_literal) (set_or_map_literal) (enum_body)] @list
