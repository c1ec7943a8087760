package dev.hibana.engine.codec;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the codec of a JDK collection. The JDK's private classes are known by name, and come back as the nearest thing
 * that its public methods can make. Any that is not listed falls back on Java serialization.
 */
final class JdkCollections {
    private JdkCollections() {}

    static @Nullable Codec codecOf(Class<?> type) {
        if (!type.getName().startsWith("java.util.")) {
            return null;
        }
        String name = type.getName().substring("java.util.".length());
        ContainerCodec.Kind container = container(name);
        if (container != null) {
            return container.codec();
        }
        WrapperCodec.Kind wrapper = Modifier.isPublic(type.getModifiers()) ? publicWrapper(name) : wrapper(name, type);
        return wrapper == null ? null : wrapper.codec();
    }

    static boolean hasNoOrderOfItsOwn(Class<?> type) {
        return Set.class.isAssignableFrom(type)
                ? type != LinkedHashSet.class && type != TreeSet.class
                : Map.class.isAssignableFrom(type) && type != LinkedHashMap.class && type != TreeMap.class;
    }

    private static ContainerCodec.@Nullable Kind container(String name) {
        return switch (name) {
            case "Arrays$ArrayList" -> ContainerCodec.Kind.FIXED_LIST;
            case "LinkedList" -> ContainerCodec.Kind.LINKED_LIST;
            case "ArrayDeque" -> ContainerCodec.Kind.ARRAY_DEQUE;
            case "PriorityQueue" -> ContainerCodec.Kind.PRIORITY_QUEUE;
            case "HashSet", "LinkedHashSet" -> ContainerCodec.Kind.LINKED_SET;
            case "TreeSet" -> ContainerCodec.Kind.TREE_SET;
            case "RegularEnumSet", "JumboEnumSet" -> ContainerCodec.Kind.ENUM_SET;
            case "HashMap", "LinkedHashMap" -> ContainerCodec.Kind.LINKED_MAP;
            case "TreeMap" -> ContainerCodec.Kind.TREE_MAP;
            case "EnumMap" -> ContainerCodec.Kind.ENUM_MAP;
            case "IdentityHashMap" -> ContainerCodec.Kind.IDENTITY_MAP;
            case "concurrent.ConcurrentHashMap" -> ContainerCodec.Kind.CONCURRENT_MAP;
            default -> null;
        };
    }

    private static WrapperCodec.@Nullable Kind publicWrapper(String name) {
        return switch (name) {
            case "Optional" -> WrapperCodec.Kind.OPTIONAL;
            case "AbstractMap$SimpleEntry" -> WrapperCodec.Kind.MUTABLE_ENTRY;
            case "AbstractMap$SimpleImmutableEntry" -> WrapperCodec.Kind.IMMUTABLE_ENTRY;
            default -> null;
        };
    }

    private static WrapperCodec.@Nullable Kind wrapper(String name, Class<?> type) {
        if (Map.Entry.class.isAssignableFrom(type)) {
            return name.equals("KeyValueHolder") ? WrapperCodec.Kind.ENTRY : WrapperCodec.Kind.MUTABLE_ENTRY;
        }
        boolean isList = List.class.isAssignableFrom(type);
        boolean isSet = Set.class.isAssignableFrom(type);
        boolean isMap = Map.class.isAssignableFrom(type);
        if (!isMap && (!Collection.class.isAssignableFrom(type) || (!isList && Queue.class.isAssignableFrom(type)))) {
            return null;
        }
        if (name.startsWith("ImmutableCollections$")) {
            return isList ? WrapperCodec.Kind.LIST_OF : isSet ? WrapperCodec.Kind.SET_OF : WrapperCodec.Kind.MAP_OF;
        }
        if (name.startsWith("Collections$Empty") || name.startsWith("Collections$Singleton")) {
            if (!name.contains("Navigable")) {
                return isList
                        ? WrapperCodec.Kind.LIST_OF
                        : isSet ? WrapperCodec.Kind.TINY_SET : WrapperCodec.Kind.TINY_MAP;
            }
        }
        if (name.startsWith("Collections$Unmodifiable")) {
            return isList || isSet || isMap ? WrapperCodec.Kind.READ_ONLY : WrapperCodec.Kind.READ_ONLY_COLLECTION;
        }
        // Serializing a range of a tree would take the whole tree along.
        return name.startsWith("TreeMap$") || !Serializable.class.isAssignableFrom(type)
                ? WrapperCodec.Kind.VIEW
                : null;
    }
}
